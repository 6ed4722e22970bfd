"""From raw texts to a fitted model: what is learned, put in order and described."""

import gc
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.saved import archive
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.stages import learn
from tan_ntm_tf.apps.topics.fitting.starting_groups import Start
from tan_ntm_tf.apps.topics.model.edited_topics import EditArrays
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import text_checksums
from tan_ntm_tf.apps.topics.model.network import Network, open_network
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, RowTopics, in_parts
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import Topic, TopicSummary, with_names
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import say
from tan_ntm_tf.metrics import Coherence, top_words
from tan_ntm_tf.models import TanNtm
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
    learned = learn(texts, settings, checkpoints, verbose, known)
    gc.collect()  # training's graphs and tables are held by cycles, and labelling needs the room
    start, lexicon = learned.start, learned.runner.lexicon

    say("Reading the documents", verbose)
    output = learned.output or learned.runner.run(texts, verbose)
    tops = output.proportions.argmax(axis=1)
    shares = RowTopics(output.corpus, output.proportions, output.fit_scores, tops).shares
    order = np.argsort(
        np.where(np.arange(start.count) < len(start.given), -1, -shares), kind="stable"
    )
    reorder(learned.model, order)
    network, shares = open_network(archive(learned.model)), shares[order]
    for rows in in_parts(output.proportions):
        rows[:] = rows[:, order]
    centres = learned.centres[order].astype(float)
    summary = TopicSummary(
        topics=_describe(network, learned.sample, shares, start),
        documents=len(texts),
        language=lexicon.language,
        stop_words=list(settings.stop_words),
        words=len(lexicon.words),
        phrases=len({number for key, number in lexicon.table.items() if " " in key}),
        seed=int(settings.seed),
        version=__version__,
        preset=settings.preset,
        encoder=settings.encoder,
        pretrained=_without_path(settings.pretrained_model),
        passages=len(output.corpus) if lexicon.passage else 0,
        embeddings=_without_path(settings.embeddings),
        keep_words=list(settings.keep_words),
        synonyms=[*map(list, settings.synonyms)],
        steered_by=known.description,
        retired=list(start.retired),
        checksums=text_checksums(texts),
        **learned.facts,
    )
    arrays = EditArrays(centres @ centres.T)
    model = Fitted(lexicon, network, summary, learned.runner.fit_scorer, arrays)
    notes = _notes(model, output, start, known)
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


def reorder(model: TanNtm, order: NDArray[np.int64]) -> None:
    """Topic `order[k]` becomes topic k."""
    for weight in model.latent.weights:
        weight.assign(weight.numpy()[..., order])
    model.decoder.kernel.assign(model.decoder.kernel.numpy()[order])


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


def _without_path(source: Any) -> str | None:
    """A saved model and its report are shared, and should not name their author's folders."""
    if not isinstance(source, str | os.PathLike):
        return None if source is None else "an array"
    path = Path(source).expanduser()
    return path.resolve().name if path.exists() else str(source)
