"""From raw posts and their tags to a tagger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tan_ntm_tf import __version__
from tan_ntm_tf.keyphrases import plan
from tan_ntm_tf.keyphrases.config import SMALL
from tan_ntm_tf.keyphrases.folder import Summary
from tan_ntm_tf.keyphrases.start import new_network, without_optimizers
from tan_ntm_tf.keyphrases.tagger import Tagger
from tan_ntm_tf.keyphrases.text import PATTERN, is_word, read_post, tag_phrase, tag_spellings
from tan_ntm_tf.keyphrases.training import Trainer
from tan_ntm_tf.keyphrases.vocabulary import Post
from tan_ntm_tf.metrics.keyphrases import judge, scores
from tan_ntm_tf.text.languages import detect_language, stop_words
from tan_ntm_tf.text.tokens import require_spaces
from tan_ntm_tf.training.checkpoint import checkpoint_for, discard_checkpoint
from tan_ntm_tf.training.progress import StatusLine


def fit(
    texts: Sequence[str],
    tags: Sequence[Sequence[str]],
    settings: plan.Settings,
    checkpoint_folder: Path | None = None,
    verbose: bool = False,
) -> Tagger:
    def post(row: int) -> Post:
        phrases = list(dict.fromkeys(map(tag_phrase, tags[row])))
        return Post(read_post(texts[row], SMALL.max_length).tokens, phrases)

    rows, held_out = plan.split_rows(texts, tags, settings)
    require_spaces(texts)
    train, validation = [*map(post, rows)], [*map(post, held_out)]
    config, seed = plan.sizes(len(train), settings), int(settings.seed)
    phrases = sum(len(each.phrases) for each in train)
    schedule = plan.schedule(len(train), phrases, bool(held_out), settings)

    uses = Counter(token for each in train for token in each.tokens if is_word(token))
    unwanted = stop_words(detect_language(uses))
    network, vocabulary = new_network(
        train, config, lambda word: is_word(word) and word not in unwanted, seed
    )
    checkpoint = checkpoint_for(checkpoint_folder, (train, validation, config, schedule, seed))
    trainer = Trainer(network, vocabulary, train, validation, schedule, seed)
    with StatusLine() as status:
        history = trainer.train(
            checkpoint, lambda now: status.show(f"Training: {now.describe()}") if verbose else None
        )

    spellings = tag_spellings(tag for row in rows for tag in tags[row])
    epochs = len(history.loss)
    summary = Summary(
        len(rows), len(held_out), len(spellings), config.topic_encoder, epochs, seed, __version__
    )
    tagger = Tagger(without_optimizers(network), vocabulary, spellings, PATTERN, summary)
    if held_out:
        found = score(tagger, [texts[n] for n in held_out], [tags[n] for n in held_out], verbose)
        shown = {name: found[name] for name in ("f1@1", "f1@3", "map@5")}
        tagger = replace(tagger, summary=replace(summary, scores=shown))
    discard_checkpoint(checkpoint)
    return tagger


def score(
    tagger: Tagger, texts: Sequence[str], tags: Sequence[Sequence[str]], verbose: bool = False
) -> dict[str, float]:
    """Over the posts that have tags."""
    pairs = zip(tagger.generate(texts, 10, verbose), tags, strict=True)
    return scores(
        [
            judge([tag_phrase(k.text) for k in own], map(tag_phrase, gold))
            for own, gold in pairs
            if gold
        ]
    )
