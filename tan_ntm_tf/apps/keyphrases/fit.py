"""From raw posts and their tags to the paper's generator."""

from collections.abc import Sequence
from dataclasses import replace

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.keyphrases.scoring import score
from tan_ntm_tf.apps.keyphrases.settings import (
    SHOWN_SCORES,
    TaggerSettings,
    TaggerSummary,
    sizes_for,
    split_rows,
    training_for,
)
from tan_ntm_tf.apps.keyphrases.tagger import Tagger
from tan_ntm_tf.apps.keyphrases.text import PATTERN, is_word, read_post, tag_phrase, tag_spellings
from tan_ntm_tf.takg.config import SMALL
from tan_ntm_tf.takg.model import new_network, without_optimizers
from tan_ntm_tf.takg.training import Trainer
from tan_ntm_tf.takg.vocabulary import Post
from tan_ntm_tf.text.languages import stop_words
from tan_ntm_tf.text.privacy import shared, without_contacts
from tan_ntm_tf.text.tokeniser_learning import learn_tokeniser
from tan_ntm_tf.training.checkpoint import Checkpoints
from tan_ntm_tf.training.neural import train
from tan_ntm_tf.training.progress import Progress


def fit(
    texts: Sequence[str],
    tags: Sequence[Sequence[str]],
    settings: TaggerSettings,
    checkpoints: Checkpoints,
    verbose: bool = False,
) -> Tagger:
    rows, held_out = split_rows(texts, tags, settings)
    # Tags are seldom in the case of the text: `r` is to be copied from "R".
    tokeniser, language = learn_tokeniser(texts, "auto", PATTERN, keeps_case=False)

    def post(row: int) -> Post:
        phrases = list(dict.fromkeys(tag_phrase(tag, tokeniser) for tag in tags[row]))
        return Post(read_post(texts[row], SMALL.max_length, tokeniser).tokens, phrases)

    posts, validation = [*map(post, rows)], [*map(post, held_out)]
    config, seed = sizes_for(len(posts), settings), int(settings.seed)
    phrases = sum(len(each.phrases) for each in posts)
    schedule = training_for(len(posts), phrases, bool(held_out), settings)

    public = (read_post(without_contacts(texts[row]), SMALL.max_length, tokeniser) for row in rows)
    known = shared((each.tokens for each in public), language)
    known |= {token for each in posts for phrase in each.phrases for token in phrase}
    unwanted = stop_words(language)
    network, vocabulary = new_network(
        posts, config, lambda word: is_word(word) and word not in unwanted, seed, known
    )
    run = (posts, validation, vocabulary.words, config, schedule, seed)
    trainer = Trainer(network, vocabulary, posts, validation, schedule, seed)
    first = f", with {schedule.topic_epochs} epochs of the topic model first"
    with Progress(
        f"Training{first}" if network.topic_model else "Training", verbose=verbose
    ) as progress:
        train(trainer, checkpoints.for_run(run), progress)

    spellings = tag_spellings((tag for row in rows for tag in tags[row]), tokeniser)
    epochs = len(trainer.losses["loss"])
    summary = TaggerSummary(
        len(rows), len(held_out), len(spellings), config.topic_encoder, epochs, seed, __version__
    )
    tagger = Tagger(without_optimizers(network), vocabulary, spellings, tokeniser, summary)
    if held_out:
        found = score(tagger, [texts[n] for n in held_out], [tags[n] for n in held_out], verbose)
        shown = {name: found[name] for name in SHOWN_SCORES}
        tagger = replace(tagger, summary=replace(summary, scores=shown))
    return tagger
