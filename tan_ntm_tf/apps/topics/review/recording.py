"""Taking people's codes into a model, as one edit: they win, they teach, and they check."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.checks import DOCUMENTS_PER_TOPIC
from tan_ntm_tf.apps.topics.fitting.topic_words import describing_words, listed_words, npmi_of
from tan_ntm_tf.apps.topics.model.coded_rows import INFERRED, UNSEEN, CodedRows, Origin
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import MENTIONED, NetworkOutput
from tan_ntm_tf.apps.topics.model.steps import Lesson
from tan_ntm_tf.apps.topics.model.summary import Edit, Topic
from tan_ntm_tf.apps.topics.review.checking import checked
from tan_ntm_tf.apps.topics.review.examples import FEWEST, examples, origins
from tan_ntm_tf.apps.topics.review.learning import Learner, with_cuts
from tan_ntm_tf.apps.topics.review.names import Answers
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.metrics import Coherence


def with_answers(
    model: Fitted,
    output: NetworkOutput,
    answers: Answers,
    origin: Origin,
    learns: bool = True,
    is_typed: bool = False,
) -> Fitted:
    """`output` is of its own rows. If it has these answers already, it is given back as it is."""
    numbers = [*model.summary.numbers, *answers.new]
    # A sheet that is read again must not undo a correction that came after it.
    rivals = [each for each in model.coded if each.origin != "corrected" or origin == "corrected"]
    earlier, codes = replace(model, coded=rivals).coding(output).columns(), {}
    proportions = model.edited_topics.read(output).proportions if answers.halves else None

    def column(row: int, number: int) -> int:
        if proportions is None or number >= 0:
            return numbers.index(number)
        halves = map(numbers.index, answers.halves[number])
        return max(halves, key=lambda half: (half in earlier.get(row, ()), proportions[row, half]))

    for row, own in answers.codes.items():
        columns = [*dict.fromkeys(column(row, number) for number in own)]
        if columns != earlier.get(row):
            codes[row] = columns
    if not codes and not (learns and _has_more_to_learn(model)):
        return model
    new = CodedRows.of(origin, 1 + len(model.summary.edits), codes, output.keys, len(numbers))
    new.status[:, np.isin(numbers, [*answers.unseen])] = UNSEEN
    new.status[:, np.isin(numbers, [*chain(*answers.halves.values())])] = INFERRED
    topics = [Topic(number, name, [], 0.0, None) for number, name in answers.new.items()]
    return with_coded_rows(model, output, [new] if codes else [], topics, learns, is_typed)


def with_coded_rows(
    model: Fitted,
    output: NetworkOutput,
    coded: Sequence[CodedRows],
    new: Sequence[Topic],
    learns: bool = True,
    is_typed: bool = False,
) -> Fitted:
    """`coded` has a column for each topic and each `new` one, in the order of their numbers."""
    count, every = sum(len(each.rows) for each in coded), [*model.coded, *coded]
    learns = bool(new) or (learns and _teachers(every) >= FEWEST)
    numbers = sorted(topic.topic for topic in new)
    edit = Edit(model.topics, is_typed=is_typed, coded=count, learned=learns, new=numbers)
    model, learner = replace(with_blank_topics(model, edit, new), coded=every), None
    if learns:
        learner = Learner.of(model, output)
        model = with_lesson(model, output, _lesson(model, output, learner))
    return checked(model.recounted(output), output, learner)


def with_blank_topics(model: Fitted, edit: Edit, new: Sequence[Topic]) -> Fitted:
    """With that edit, and in place of any lesson of it one that teaches nothing."""
    topics = sorted([*model.topics, *new], key=lambda topic: topic.topic)
    summary = replace(model.summary, topics=topics, edits=[*model.summary.edits, edit])
    is_new = np.array([[topic.topic in edit.new] for topic in topics], np.float32)
    words = normalize(is_new * np.ones(len(model.lexicon.words), np.float32), "l1")
    members = np.full((len(new), len(summary.first_topics)), 1 / len(summary.first_topics), "f4")
    none = np.zeros(0, np.float32)
    blank = Lesson(none, 0.0, none, 0.0, none, none, 0.0, False, words, members)
    lessons = [blank] if edit.has_lesson else []
    arrays = replace(model.arrays, lessons=[*model.arrays.lessons, *lessons])
    return replace(model, summary=summary, arrays=arrays)


def with_lesson(model: Fitted, output: NetworkOutput, lesson: Lesson) -> Fitted:
    """In place of its last. The topics that it teaches get the words of the texts they now have."""
    *earlier, blank = model.arrays.lessons

    def having(words: np.ndarray, members: np.ndarray) -> Fitted:
        own = replace(lesson, words=words.astype(np.float32), members=members.astype(np.float32))
        return replace(model, arrays=replace(model.arrays, lessons=[*earlier, own]))

    has = (
        having(blank.words, blank.members).topics_of(output, by_passage=True).mentions.astype("f4")
    )
    new = [*map(model.summary.column, model.summary.edits[-1].new)]
    members = has.T[new] @ output.proportions + 1e-9
    words = _words(lesson, has, output.corpus)
    is_described = (lesson.taught > 0) & words.any(axis=1)
    is_described &= (has.sum(axis=0) >= DOCUMENTS_PER_TOPIC) | blank.words.any(axis=1)

    topics, scorer = list(model.topics), Coherence(output.corpus.without_empty())
    words = normalize(words + 1e-9 * words.max(axis=1, keepdims=True), "l1")  # none is impossible
    for column, own in enumerate(listed_words(words, model.lexicon.words)):
        if is_described[column]:
            topic = topics[column]
            ours = topic.suggested_name or ("" if topic.is_named else topic.name)
            topics[column] = replace(
                topic, words=own, npmi=npmi_of(own, scorer), suggested_name=ours
            )
    words = np.where(is_described[:, None], words, blank.words)
    return having(words, members / members.sum(axis=1, keepdims=True)).with_topics(topics)


def _words(lesson: Lesson, has: np.ndarray, corpus: Corpus) -> np.ndarray:
    """Weights for each topic. Of its texts' words, those that raise the topic count most."""
    has_word = corpus.sparse_counts().sign()
    weights = describing_words(has.T @ has_word, has.sum(axis=0), has_word.sum(axis=0))
    return np.asarray(weights * np.exp(lesson.scores - lesson.scores.max(axis=0)).T)[:, 1:]


def _teachers(coded: Sequence[CodedRows]) -> int:
    """The coded rows that the fit did not have."""
    return len({row for each in coded if each.origin != "fit" for row in each.rows.tolist()})


def _has_more_to_learn(model: Fitted) -> bool:
    latest = [edit for edit in model.summary.edits if edit.coded or edit.learned][-1:]
    return bool(latest) and not latest[0].learned and _teachers(model.coded) >= FEWEST


def _lesson(model: Fitted, output: NetworkOutput, learner: Learner) -> Lesson:
    coding = model.coding(output)
    taught = examples(model, coding, learner.before, learner.is_blank)
    lesson = learner.learn(taught)
    lesson = with_cuts(lesson, learner.chances(lesson)[learner.before.is_counted], taught)
    rows = np.sum(coding.status[origins(model, coding) != "fit"] > UNSEEN, axis=0)
    least = lesson.least if rows.max() >= FEWEST else MENTIONED
    is_taught = (rows >= FEWEST) | learner.is_blank
    return replace(lesson, taught=is_taught.astype(np.float32), least=least)
