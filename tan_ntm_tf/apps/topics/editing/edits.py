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
    Edit,
    Topic,
    checked_name,
    default_name,
    with_names,
)
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.metrics import Coherence


def edited(
    model: Fitted,
    output: NetworkOutput | None,
    merge: Sequence[Sequence[int]] = (),
    drop: Sequence[int] = (),
    split: Sequence[int] = (),
    names: Mapping[int, str] | None = None,
    is_typed: bool = False,
    names_all: bool = False,
) -> Fitted:
    """As one edit, which one `undone` reverses. A merged topic has its parts' lowest number.

    Without the `output` for documents nothing can be split, and a changed topic has no NPMI. With
    `names_all`, a name says that unnamed topics have joined it, since the user did not pick them.
    """
    summary, names = model.summary, names or {}
    _require_possible(model, merge, drop, split)
    if split and output is None:
        raise InputError("A split needs the documents. Give --documents FILE, or X in Python.")
    edit = Edit(
        model.topics,
        [sorted(map(int, group)) for group in merge],
        sorted(map(int, drop)),
        [[int(old), new] for new, old in enumerate(split, max(summary.used_numbers) + 1)],
    )
    splits = list(model.arrays.splits)
    if split and output:
        # scikit-learn is slow to import.
        from tan_ntm_tf.apps.topics.editing.splitting import learn_split

        row_topics = model.edited_topics.read(output, by_passage=True)
        splits += [learn_split(model, row_topics, summary.column(number)) for number in split]
    changed = replace(
        model,
        summary=replace(summary, edits=[*summary.edits, edit]),
        arrays=replace(model.arrays, splits=splits),
    )
    topics = (
        _describe(model, changed, output, names_all) if merge or drop or split else model.topics
    )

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


def undone(model: Fitted) -> Fitted:
    if not model.summary.edits:
        raise InputError("There is nothing to undo: the topics are as they were fitted.")
    *edits, last = model.summary.edits
    splits = model.arrays.splits[: len(model.arrays.splits) - len(last.split)]
    summary = replace(model.summary, topics=last.before, edits=edits)
    return replace(model, summary=summary, arrays=replace(model.arrays, splits=splits))


def _require_possible(
    model: Fitted, merge: Sequence[Sequence[int]], drop: Sequence[int], split: Sequence[int]
) -> None:
    touched = [*(number for group in merge for number in group), *drop, *split]
    for number in touched:
        model.summary.column(number)
    if any(len(set(group)) < 2 for group in merge):
        raise InputError("A merge needs two different topics or more, such as 3,7.")
    if twice := [number for number in touched if touched.count(number) > 1]:
        raise InputError(f"Topic {twice[0]} is listed twice. Make one change to it at a time.")
    left = len(model.topics) + len(split) - len(drop) - sum(len(group) - 1 for group in merge)
    if not 1 <= left <= MAX_TOPICS:
        raise InputError(f"That would leave {left} topics. Keep from 1 to {MAX_TOPICS}.")


def _describe(
    before: Fitted, after: Fitted, output: NetworkOutput | None, names_all: bool
) -> list[Topic]:
    edit, old = after.summary.edits[-1], {topic.topic: topic for topic in before.topics}
    parents = {min(group): group for group in edit.merged}
    halves = {number: pair[:1] for pair in edit.split for number in pair}
    shares = np.array([topic.share for topic in before.topics]) @ _flows(before, after, output)
    words = listed_words(after.edited_topics.words, after.lexicon.words)
    scorer = (
        Coherence(output.corpus.without_empty()) if output and len(output.corpus.tokens) else None
    )

    topics = []
    for number, own, share in zip(after.edited_topics.numbers, words, shares.tolist(), strict=True):
        if number not in parents | halves:
            topics.append(replace(old[number], share=share))
            continue
        parts = [old[n] for n in (parents | halves)[number]]
        name = " and ".join(part.name for part in parts if part.is_named)
        if name and names_all and (unnamed := sum(not part.is_named for part in parts)):
            name += " and another topic" if unnamed == 1 else f" and {unnamed} other topics"
        if name and number in halves:
            name = f"{name}: {default_name(own)}"
        is_free = len(name) <= MAX_NAME and all(
            name != topic.name
            for topic in [*topics, *(t for t in old.values() if t.topic > number)]
            if topic.topic not in parents.get(number, ())
        )
        npmi = npmi_of(own, scorer) if scorer else None
        topics.append(Topic(number, name * is_free, own, share, npmi))
    return with_names(topics)


def _flows(before: Fitted, after: Fitted, output: NetworkOutput | None) -> Floats:
    """The part of each topic's texts that goes to each new one. Any documents can tell that."""
    flows: Any = np.eye(len(before.topics))
    for step in after.edited_topics.steps[len(before.edited_topics.steps) :]:
        flows = flows @ step.moves
    if output:
        old, new = (model.edited_topics.read(output, by_passage=True) for model in (before, after))
        for column in np.flatnonzero((flows.sum(axis=1) != 1) & (old.sizes > 0)):
            heirs = new.tops[(old.tops == column) & (new.tops != NO_TOPIC)]
            flows[column] = np.bincount(heirs, minlength=flows.shape[1]) / old.sizes[column]
    return np.asarray(flows)


def as_numbers(topics: int | Iterable[int], *more: int) -> list[Any]:
    """From `3, 7` or from `[3, 7]`."""
    return [*topics, *more] if isinstance(topics, Iterable) else [topics, *more]
