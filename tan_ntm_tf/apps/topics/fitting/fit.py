"""From raw texts to a fitted model: what is learned, put in order and described."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.stages import learn, prepare
from tan_ntm_tf.apps.topics.fitting.starting_groups import Start
from tan_ntm_tf.apps.topics.fitting.topic_words import listed_words, npmi_of
from tan_ntm_tf.apps.topics.model.edited_topics import EditArrays
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import text_checksums
from tan_ntm_tf.apps.topics.model.network import Network
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, RowTopics, in_parts
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import Topic, TopicSummary, with_names
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import say
from tan_ntm_tf.metrics import Coherence
from tan_ntm_tf.training.checkpoint import Checkpoints


def fit(
    texts: Sequence[str],
    settings: TopicSettings,
    checkpoints: Checkpoints,
    verbose: bool = False,
    known: Known = Known(),  # noqa: B008 (it is frozen)
) -> tuple[Fitted, NetworkOutput]:
    """The model, and its network's output for `texts`."""
    if known.earlier:
        settings = _inheriting(settings, known.earlier.summary)
    prepared = prepare(texts, settings, verbose, known)
    learned = learn(prepared, settings, checkpoints, verbose, known)
    start, lexicon, sampled = learned.start, learned.runner.lexicon, len(prepared.sample.texts)
    notes = list(prepared.vectors.notes)
    del prepared  # labelling a large corpus needs the room

    say("Reading the documents", verbose)
    output = learned.output if sampled == len(texts) else learned.runner.run(texts, verbose)
    tops = output.proportions.argmax(axis=1)
    shares = RowTopics(output.corpus, output.proportions, output.fit_scores, tops).shares
    order = np.argsort(
        np.where(np.arange(start.count) < len(start.given), -1, -shares), kind="stable"
    )
    network, shares = learned.runner.network.reordered(order), shares[order]
    # The paper's model learns its words without the groups.
    is_empty = ~np.isin(order, start.groups) & (shares == 0) & (settings.preset != "paper")
    for rows in in_parts(output.proportions):
        rows[:] = rows[:, order]
    centres = learned.centres[order].astype(float)
    summary = TopicSummary(
        topics=_describe(network, learned.output.corpus, shares, is_empty, start),
        documents=len(texts),
        language=lexicon.language,
        stop_words=list(settings.stop_words),
        words=len(lexicon.words),
        phrases=len({number for key, number in lexicon.table.items() if " " in key}),
        seed=int(settings.seed),
        version=__version__,
        preset=settings.preset,
        sampled=sampled if sampled < len(texts) else 0,
        passages=len(output.corpus) if lexicon.passage else 0,
        keep_words=list(settings.keep_words),
        synonyms=[*map(list, settings.synonyms)],
        steered_by=known.description,
        retired=list(start.retired),
        checksums=text_checksums(texts),
        **learned.facts,
    )
    arrays = EditArrays(centres @ centres.T)
    model = Fitted(lexicon, network, summary, learned.runner.fit_scorer, arrays)
    notes += _notes(model, output, start, known)
    return replace(model, summary=replace(summary, notes=notes)), output


def _inheriting(settings: TopicSettings, earlier: TopicSummary) -> TopicSettings:
    """Its choices of words hold, but for those words that are now named again."""
    named = (*settings.stop_words, *settings.keep_words, *chain(*settings.synonyms))
    taken = {*map(str.casefold, named)}

    def free(words: Sequence[str]) -> list[str]:
        return [word for word in words if word.casefold() not in taken]

    groups = (tuple(group) for group in earlier.synonyms if free(group) == group)
    return replace(
        settings,
        language=earlier.language if settings.language == "auto" else settings.language,
        stop_words=(*settings.stop_words, *free(earlier.stop_words)),
        keep_words=(*settings.keep_words, *free(earlier.keep_words)),
        synonyms=(*settings.synonyms, *groups),
    )


def _describe(
    network: Network, corpus: Corpus, shares: Any, is_empty: Any, start: Start
) -> list[Topic]:
    """The words of a topic that `is_empty` would be chance."""
    words = listed_words(network.word_distributions(), corpus.vocabulary[1:])
    scorer, topics = Coherence(corpus.without_empty()), []
    for column, number in enumerate(start.numbers):
        own, name = [] if is_empty[column] else words[column], start.given.get(number, "")
        topics.append(Topic(number, name, own, float(shares[column]), npmi_of(own, scorer)))
    return with_names(topics)


def _notes(model: Fitted, output: NetworkOutput, start: Start, known: Known) -> list[str]:
    """What the user should hear of their choices."""
    summary, lexicon, notes = model.summary, model.lexicon, list(start.notes)
    if empty := sum(not t.words and t.topic not in start.given for t in summary.topics):
        notes.append(f"No texts were left for {empty} of the topics. Ask for fewer.")
    if known.labels:
        labels = np.array(known.label_numbers(summary.documents))
        if differing := np.sum((labels >= 0) & (labels != model.edited_topics.read(output).tops)):
            notes.append(
                f"{differing:,} of the {np.sum(labels >= 0):,} coded rows got another topic than "
                "their label, or none. The table has both."
            )
    if known.earlier:
        new = [f"New: {t.topic} ({t.name})" for t in summary.topics if t.topic not in start.given]
        notes = [f"{len(start.given)} of the earlier model's topics persist.", *new, *notes]
    for word in (*summary.keep_words, *(group[0] for group in summary.synonyms)):
        if not len(lexicon.encode([word]).tokens):
            notes.append(f"No document has {word!r} by itself, so it is not among the words.")
    return notes
