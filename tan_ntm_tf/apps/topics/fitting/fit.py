"""From raw texts to a fitted model: what is learned, put in order and described."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.names import Namer
from tan_ntm_tf.apps.topics.fitting.sample import Sample
from tan_ntm_tf.apps.topics.fitting.stages import Learned, Prepared, learn, prepare
from tan_ntm_tf.apps.topics.fitting.starting_groups import Start
from tan_ntm_tf.apps.topics.fitting.topic_words import listed_words, npmi_of
from tan_ntm_tf.apps.topics.model import tone
from tan_ntm_tf.apps.topics.model.edited_topics import EditArrays
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import text_checksums
from tan_ntm_tf.apps.topics.model.network import Network
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, RowTopics, in_parts
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import ToneModel, Topic, TopicSummary, with_names
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import say
from tan_ntm_tf.metrics import Coherence
from tan_ntm_tf.text.languages import is_english, is_mixed
from tan_ntm_tf.training.checkpoint import Checkpoints

CLAUSES_MAY_HELP = (
    "These texts may each raise several subjects. To find those, such as price or service, fit "
    "again with --clauses (in Python, clauses=True)."
)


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
    names, tone_model = _suggested_names(prepared, learned), _tone_model(prepared.sample)
    in_clauses = prepared.sample.is_in_clauses
    is_open = settings.clauses is None and not in_clauses and not known.description
    notes += [CLAUSES_MAY_HELP] if is_open and prepared.sample.several_subjects != "no" else []
    del prepared  # labelling a large corpus needs the room

    say("Reading the documents", verbose)
    output = learned.output if sampled == len(texts) else learned.runner.run(texts, verbose)
    tops = output.proportions.argmax(axis=1)
    row_topics = RowTopics(
        output.corpus, output.proportions, output.fit_scores, tops, output.chances
    )
    shares, mentioned = row_topics.shares, row_topics.mention_shares
    order = np.argsort(
        np.where(np.arange(start.count) < len(start.given), -1, -shares), kind="stable"
    )
    network, shares = learned.runner.network.reordered(order), shares[order]
    # The paper's model learns its words without the groups.
    is_empty = ~np.isin(order, start.groups) & (shares == 0) & (settings.preset != "paper")
    for array in (output.proportions, output.chances):
        for rows in in_parts(array) if array is not None else ():
            rows[:] = rows[:, order]
    table = learned.runner.mention_table
    centres = learned.centres[order].astype(float)
    topics = [
        replace(
            topic, mention_share=mentioned[own], suggested_name=names[own] if topic.words else ""
        )
        for own, topic in zip(
            order, _describe(network, learned.output.corpus, shares, is_empty, start), strict=True
        )
    ]
    summary = TopicSummary(
        topics=_with_earlier_names(with_names(topics), known),
        in_clauses=in_clauses,
        tone_model=tone_model,
        tone=False if settings.tone is None and settings.is_builtin else settings.tone,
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
    model = Fitted(
        lexicon,
        network,
        summary,
        learned.runner.fit_scorer,
        arrays,
        table and table.reordered(order),
    )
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
        clauses=earlier.in_clauses
        if settings.clauses is None and settings.may_divide_documents
        else settings.clauses,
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
    return topics


def _suggested_names(prepared: Prepared, learned: Learned) -> list[str]:
    """For the network's topics. One that the user has named gets none."""
    sample, vectors, start = prepared.sample, prepared.vectors, learned.start
    texts = sample.pool_texts, sample.pool_forms, sample.owners[sample.pool.ids]
    namer = Namer(*texts, sample.lexicon, sample.pieces, vectors.model, vectors.sentences)
    tops = learned.runner.network.proportions(sample.pool).argmax(axis=1)
    wanted = list(range(len(start.given), start.count))
    return [""] * len(start.given) + namer.names(tops, wanted, start.given.values())


def _with_earlier_names(topics: Sequence[Topic], known: Known) -> list[Topic]:
    """A topic that persists keeps its definition, and a name of ours is still not the user's."""
    before = {topic.topic: topic for topic in known.earlier.topics} if known.earlier else {}
    return [
        replace(
            topic,
            definition=old.definition,
            suggested_name=old.suggested_name if old.is_named else old.name,
        )
        if (old := before.get(topic.topic))
        else topic
        for topic in topics
    ]


def _tone_model(sample: Sample) -> ToneModel:
    forms, language = sample.forms, sample.lexicon.language
    if is_english(forms, language):
        return "multilingual" if is_mixed(forms, language) else "english"
    return "multilingual" if language in tone.LANGUAGES else ""


def _notes(model: Fitted, output: NetworkOutput, start: Start, known: Known) -> list[str]:
    """What the user should hear of their choices."""
    summary, lexicon, notes = model.summary, model.lexicon, list(start.notes)
    if empty := sum(not t.words and t.topic not in start.given for t in summary.topics):
        notes.append(f"No texts were left for {empty} of the topics. Ask for fewer.")
    if known.codes:
        notes += _unlike_codes(model.edited_topics.read(output), known)
    if known.earlier:
        new = [f"New: {t.topic} ({t.name})" for t in summary.topics if t.topic not in start.given]
        notes = [f"{len(start.given)} of the earlier model's topics persist.", *new, *notes]
    for word in (*summary.keep_words, *(group[0] for group in summary.synonyms)):
        if not len(lexicon.encode([word]).tokens):
            notes.append(f"No document has {word!r} by itself, so it is not among the words.")
    return notes


def _unlike_codes(row_topics: RowTopics, known: Known) -> list[str]:
    rows, has = known.coded(np.arange(len(known.codes)))
    if known.has_several:
        is_same = np.all(row_topics.mentions[rows, : has.shape[1]] == has, axis=1)
        outcome = "other mentions than their codes"
    else:
        is_same = row_topics.tops[rows] == has.argmax(axis=1)
        outcome = "another topic than their label, or none"
    note = (
        f"{np.sum(~is_same):,} of the {len(rows):,} coded rows got {outcome}. The table has both."
    )
    return [] if is_same.all() else [note]
