"""Merging, dropping, splitting and naming topics. The network stays as it is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tan_ntm_tf.apps.checks import MAX_TOPICS
from tan_ntm_tf.apps.topics.fitting.topic_words import listed_words, npmi_of
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, Floats, NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import (
    MAX_NAME,
    MIXED,
    Edit,
    ReportColumns,
    Topic,
    checked_name,
    default_name,
    with_names,
)
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.metrics import Coherence

Choice = int | str  # a topic's number or name
NAMES_LISTED = 3


def edited(
    model: Fitted,
    output: NetworkOutput | None,
    merge: Sequence[Sequence[Choice]] = (),
    drop: Sequence[Choice] = (),
    split: Sequence[Choice] = (),
    names: Mapping[Any, str] | None = None,
    is_typed: bool = False,
    names_all: bool = False,
) -> Fitted:
    """As one edit, which one `undone` reverses. A merged topic has its parts' lowest number.

    Without the `output` for documents nothing can be split, and a changed topic has no NPMI. With
    `names_all`, a name says that unnamed topics have joined it, since the user did not pick them.
    """
    summary = model.summary
    groups = [sorted(map(summary.number, group)) for group in merge]
    dropped, divided = sorted(map(summary.number, drop)), [*map(summary.number, split)]
    names = {
        summary.number(n) if isinstance(n, str) else n: new for n, new in (names or {}).items()
    }
    _require_possible(model, groups, dropped, divided)
    if split and output is None:
        raise InputError("A split needs the documents. Give --documents FILE, or X in Python.")
    halves = [[old, new] for new, old in enumerate(divided, max(summary.used_numbers) + 1)]
    edit = Edit(model.topics, groups, dropped, halves)
    splits, suggested = list(model.arrays.splits), dict[int, str]()
    for pair in halves:
        # scikit-learn is slow to import.
        from tan_ntm_tf.apps.topics.editing.splitting import learn_split

        assert output
        taken = [*(t.name for t in model.topics if t.topic != pair[0]), *suggested.values()]
        learned, own_names = learn_split(model, output, summary.column(pair[0]), taken)
        splits.append(learned)
        suggested |= zip(pair, own_names, strict=True)
    changed = replace(
        model,
        summary=replace(summary, edits=[*summary.edits, edit]),
        arrays=replace(model.arrays, splits=splits),
    )
    topics = model.topics
    if merge or drop or split:
        topics = _renamed(_describe(model, changed, output), edit, suggested, names_all)

    after, chosen = replace(summary, topics=topics), {}
    for number, name in names.items():
        chosen[after.column(number)] = checked_name(name, f"topic {number}")
    topics = [replace(topic, name=chosen.get(n, topic.name)) for n, topic in enumerate(topics)]
    for name in chosen.values():
        if sum(topic.name == name for topic in topics) > 1:
            raise InputError(f"Two topics would be named {name!r}. Choose another name.")
    if topics == model.topics:
        return model
    edits = [*summary.edits, replace(edit, renamed=sorted(map(int, names)), is_typed=is_typed)]
    return replace(changed, summary=replace(summary, topics=topics, edits=edits))


def redescribed(model: Fitted, topics: list[Topic], is_typed: bool = False) -> Fitted:
    """With a language model's names and definitions, as one edit."""
    changed = [new.topic for old, new in zip(model.topics, topics, strict=True) if old != new]
    if not changed:
        return model
    edits = [*model.summary.edits, Edit(model.topics, described=changed, is_typed=is_typed)]
    return replace(model, summary=replace(model.summary, topics=topics, edits=edits))


def undone(model: Fitted) -> Fitted:
    if not model.summary.edits:
        raise InputError("There is nothing to undo: the topics are as they were fitted.")
    *edits, last = model.summary.edits
    splits = model.arrays.splits[: len(model.arrays.splits) - len(last.split)]
    lessons = model.arrays.lessons[: len(model.arrays.lessons) - last.has_lesson]
    summary = replace(model.summary, topics=last.before, edits=edits)
    if file := last.file:
        summary = replace(
            summary,
            documents=summary.documents - file.rows,
            checksums=file.checksums,
            apostrophes=file.apostrophes,
            report_columns=ReportColumns(**file.report_columns),
        )
    if last.accepted and (scorer := model.fit_scorer):
        model = replace(
            model,
            lexicon=model.lexicon.first(len(model.lexicon.words) - last.words),
            fit_scorer=replace(scorer, centres=scorer.centres[: -len(last.new)]),
        )
    return replace(
        model,
        summary=summary,
        arrays=replace(model.arrays, splits=splits, lessons=lessons),
        coded=[each for each in model.coded if each.edits <= len(edits)],
    )


def _require_possible(
    model: Fitted, merge: Sequence[Sequence[int]], drop: Sequence[int], split: Sequence[int]
) -> None:
    touched = [*(number for group in merge for number in group), *drop, *split]
    if any(len(set(group)) < 2 for group in merge):
        raise InputError("A merge needs two different topics or more, such as 3,7.")
    if twice := [number for number in touched if touched.count(number) > 1]:
        raise InputError(f"Topic {twice[0]} is listed twice. Make one change to it at a time.")
    left = len(model.topics) + len(split) - len(drop) - sum(len(group) - 1 for group in merge)
    if not 1 <= left <= MAX_TOPICS:
        raise InputError(f"That would leave {left} topics. Keep from 1 to {MAX_TOPICS}.")


def _describe(before: Fitted, after: Fitted, output: NetworkOutput | None) -> list[Topic]:
    """A topic that the edit makes has no name yet."""
    parents, old = after.summary.edits[-1].parents, {topic.topic: topic for topic in before.topics}
    shares = np.array([topic.share for topic in before.topics]) @ _flows(before, after, output)
    words = listed_words(after.edited_topics.words, after.lexicon.words)
    scorer = (
        Coherence(output.corpus.without_empty()) if output and len(output.corpus.tokens) else None
    )
    mentioned = _mention_shares(before, after, output)

    topics = []
    for number, own, share in zip(after.edited_topics.numbers, words, shares.tolist(), strict=True):
        if number in parents:
            npmi = npmi_of(own, scorer) if scorer else None
            topics.append(Topic(number, "", own, share, npmi, mentioned.get(number)))
        else:
            topics.append(replace(old[number], share=share))
    return topics


def _renamed(
    topics: Sequence[Topic], edit: Edit, halves_names: Mapping[int, str], names_all: bool
) -> list[Topic]:
    old, named = {topic.topic: topic for topic in edit.before}, list(topics)
    for column, topic in enumerate(topics):
        if not (parts := [old[number] for number in edit.parents.get(topic.topic, ())]):
            continue
        name = " and ".join(part.name for part in parts if part.is_named)
        unnamed = sum(not part.is_named for part in parts)
        if topic.topic in halves_names:
            ours = halves_names[topic.topic]
            name = name and f"{name}: {ours or default_name(topic.words)}"
        else:
            ours = "" if name else _joined_names(parts)
            if name and names_all and unnamed:
                name += " and another topic" if unnamed == 1 else f" and {unnamed} other topics"
        if name in (other.name for other in named):
            name = f"{name} ({topic.topic})" if name else ""
        name = name if len(name) <= MAX_NAME else ""
        named[column] = replace(topic, name=name, suggested_name=ours)
    return with_names(named)


def _joined_names(parts: Sequence[Topic]) -> str:
    """Ours for the largest of them. It is empty for an older model, which goes by its words."""
    names = [part.suggested_name for part in sorted(parts, key=lambda part: -part.share)]
    if not all(names):
        return ""
    subjects = [name for name in dict.fromkeys(names) if name != MIXED]
    if not subjects:
        return MIXED
    if len(subjects) > NAMES_LISTED or MIXED in names:
        subjects = [*subjects[: NAMES_LISTED - 1], "more"]
    name = " and ".join(filter(None, [", ".join(subjects[:-1]), subjects[-1]]))
    return name if len(name) < MAX_NAME - 10 else ""


def _mention_shares(
    before: Fitted, after: Fitted, output: NetworkOutput | None
) -> dict[int, float]:
    """Of the new topics, in proportion to their parts'. Any documents can tell that."""
    if not output or output.chances is None:
        return {}
    old, new = (m.topics_of(output, by_passage=True).mentions for m in (before, after))
    shares = {}
    for number, parts in after.summary.edits[-1].parents.items():
        columns = [*map(before.summary.column, parts)]
        known = [before.topics[column].mention_share for column in columns]
        if None not in known:
            own = new[:, after.edited_topics.numbers.index(number)].sum()
            shares[number] = float(sum(filter(None, known)) * own / max(1, old[:, columns].sum()))
    return shares


def _flows(before: Fitted, after: Fitted, output: NetworkOutput | None) -> Floats:
    """The part of each topic's texts that goes to each new one. Any documents can tell that."""
    flows: Any = np.eye(len(before.topics))
    for step in after.edited_topics.moves_since(len(before.summary.edits)):
        flows = flows @ step.moves
    if output:
        old, new = (model.topics_of(output, by_passage=True) for model in (before, after))
        for column in np.flatnonzero((flows.sum(axis=1) != 1) & (old.sizes > 0)):
            heirs = new.tops[(old.tops == column) & (new.tops != NO_TOPIC)]
            flows[column] = np.bincount(heirs, minlength=flows.shape[1]) / old.sizes[column]
    return np.asarray(flows)


def as_choices(topics: Choice | Iterable[Choice], *more: Choice) -> list[Any]:
    """From `3, "Delivery"` or from `[3, "Delivery"]`."""
    is_list = isinstance(topics, Iterable) and not isinstance(topics, str)
    return [*topics, *more] if is_list else [topics, *more]  # type: ignore[misc]
