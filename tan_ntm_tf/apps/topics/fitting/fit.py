"""From raw texts to a fitted model: the stages, and what the user should hear of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.description import described, suggested_names
from tan_ntm_tf.apps.topics.fitting.sample import Sample
from tan_ntm_tf.apps.topics.fitting.stages import learn, prepare
from tan_ntm_tf.apps.topics.fitting.starting_groups import Start
from tan_ntm_tf.apps.topics.model import tone
from tan_ntm_tf.apps.topics.model.coded_rows import UNSEEN, CodedRows
from tan_ntm_tf.apps.topics.model.edited_topics import EditArrays
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, in_parts
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import ToneModel, TopicSummary
from tan_ntm_tf.errors import say
from tan_ntm_tf.sheets.table import key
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
    notes = [*prepared.vectors.notes, *_advice(prepared.sample, settings, known)]
    names, tone_model = suggested_names(prepared, learned, settings), _tone_model(prepared.sample)
    del prepared  # labelling a large corpus needs the room

    say("Reading the documents", verbose)
    output = learned.output if sampled == len(texts) else learned.runner.run(texts, verbose)
    topics, order = described(learned, names, output, known, settings.preset == "paper")
    for array in (output.proportions, output.chances):
        for rows in in_parts(array) if array is not None else ():
            rows[:] = rows[:, order]
    summary = TopicSummary(
        topics=topics,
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
        checksums=output.checksums,
        tone_model=tone_model,
        tone=False if settings.tone is None and settings.is_builtin else settings.tone,
        **learned.facts,
    )
    runner, centres = learned.runner, learned.centres[order].astype(float)
    network, arrays = runner.network.reordered(order), EditArrays(centres @ centres.T)
    table = runner.mention_table.reordered(order) if runner.mention_table else None
    model = Fitted(lexicon, network, summary, runner.fit_scorer, arrays, table)
    if known.codes:
        model = replace(model, coded=[_coded_rows(known, output, len(topics))]).recounted(output)
    notes += _notes(model, start, known)
    return replace(model, summary=replace(model.summary, notes=notes)), output


def _inheriting(settings: TopicSettings, earlier: TopicSummary) -> TopicSettings:
    """Its choices of words hold, but for those words that are now named again."""
    named = (*settings.stop_words, *settings.keep_words, *chain(*settings.synonyms))
    taken = {*map(str.casefold, named)}

    def free(words: Sequence[str]) -> list[str]:
        return [word for word in words if word.casefold() not in taken]

    is_open = settings.clauses is None and settings.may_divide_documents
    groups = (tuple(group) for group in earlier.synonyms if free(group) == group)
    return replace(
        settings,
        language=earlier.language if settings.language == "auto" else settings.language,
        clauses=earlier.in_clauses if is_open else settings.clauses,
        stop_words=(*settings.stop_words, *free(earlier.stop_words)),
        keep_words=(*settings.keep_words, *free(earlier.keep_words)),
        synonyms=(*settings.synonyms, *groups),
    )


def _advice(sample: Sample, settings: TopicSettings, known: Known) -> list[str]:
    is_open = settings.clauses is None and not known.description
    return [CLAUSES_MAY_HELP] if is_open and sample.several_subjects == "perhaps" else []


def _tone_model(sample: Sample) -> ToneModel:
    forms, language = sample.forms, sample.lexicon.language
    if is_english(forms, language):
        return "multilingual" if is_mixed(forms, language) else "english"
    return "multilingual" if language in tone.LANGUAGES else ""


def _notes(model: Fitted, start: Start, known: Known) -> list[str]:
    """What the user should hear of their choices."""
    summary, lexicon, notes = model.summary, model.lexicon, list(start.notes)
    if empty := sum(not t.words and t.topic not in start.given for t in summary.topics):
        notes.append(f"No texts were left for {empty} of the topics. Ask for fewer.")
    if known.codes:
        notes += [
            f"{rare!r} became a topic of its own. If it means {usual!r}, correct it and fit again."
            for rare, usual in known.near_misses()
        ]
    if known.earlier:
        new = [f"New: {t.topic} ({t.name})" for t in summary.topics if t.topic not in start.given]
        notes = [f"{len(start.given)} of the earlier model's topics persist.", *new, *notes]
    for word in (*summary.keep_words, *(group[0] for group in summary.synonyms)):
        if not len(lexicon.encode([word]).tokens):
            notes.append(f"No document has {word!r} by itself, so it is not among the words.")
    return notes


def _coded_rows(known: Known, output: NetworkOutput, topics: int) -> CodedRows:
    columns = {key(name): column for column, name in enumerate(known.names)}  # which come first
    codes = {
        row: [columns[key(code)] for code in known.codes[row] or ()]
        for row in known.coded_rows.tolist()
    }
    coded = CodedRows.of("fit", 0, codes, output.keys, topics)
    coded.status[:, len(columns) :] = UNSEEN  # the fit discovered those
    return coded
