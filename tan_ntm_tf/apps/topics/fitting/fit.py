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
from tan_ntm_tf.apps.topics.model.edited_topics import EditArrays
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import text_checksums
from tan_ntm_tf.apps.topics.model.network import Network
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, RowTopics, in_parts
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import Topic, TopicSummary, with_names
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import say
from tan_ntm_tf.metrics import Coherence, top_words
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
    for rows in in_parts(output.proportions):
        rows[:] = rows[:, order]
    centres = learned.centres[order].astype(float)
    summary = TopicSummary(
        topics=_describe(network, learned.output.corpus, shares, start),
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


def _describe(network: Network, corpus: Corpus, shares: Any, start: Start) -> list[Topic]:
    weights = np.pad(network.word_distributions(), [(0, 0), (1, 0)])  # by id
    words, scorer = top_words(weights, corpus.vocabulary), Coherence(corpus.without_empty())
    topics = []
    for column, (number, own) in enumerate(zip(start.numbers, words, strict=True)):
        is_absent = number in start.given and column not in start.groups  # its words are chance
        name, npmi = start.given.get(number, ""), None if is_absent else scorer.mean([own])
        topics.append(Topic(number, name, [] if is_absent else own, float(shares[column]), npmi))
    return with_names(topics)


def _notes(model: Fitted, output: NetworkOutput, start: Start, known: Known) -> list[str]:
    """What the user should hear of their steering."""
    summary, lexicon, notes = model.summary, model.lexicon, list(start.notes)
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
