"""The documents as the page holds them: whole, with their attended words, up to a limit."""

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, compress
from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.model.explanation import AttendedWord
from tan_ntm_tf.apps.topics.model.results import NO_TOPIC
from tan_ntm_tf.apps.topics.report.analysis import Analysis, Counts
from tan_ntm_tf.apps.topics.report.topic_map import TopicMap
from tan_ntm_tf.sheets.write import defused
from tan_ntm_tf.text.entities import unescape

EXCERPT = 420  # characters of a best document
MARKS = 10  # highlighted words in a text
MAX_TEXTS, MAX_CHARACTERS = 60_000, 25_000_000

Piece = tuple[str, int]  # text, and its highlight from 0 to 3


def pieces(
    text: str, words: Sequence[AttendedWord], start: int = 0, end: int | None = None
) -> list[Piece]:
    """Every second one is a word that has more than the average attention."""
    end = len(text) if end is None else end
    within = [
        w for w in words if start <= w.start and w.end <= end and w.weight * len(words) > 0.999
    ]
    strongest = sorted(within, key=lambda word: -word.weight)[:MARKS]
    found = []
    for word in sorted(strongest, key=lambda word: word.start):
        level = 1 + min(2, int(3 * word.weight / strongest[0].weight))
        found += [(text[start : word.start], 0), (word.word, level)]
        start = word.end
    return [(unescape(piece), level) for piece, level in [*found, (text[start:end], 0)]]


def excerpt(text: str, words: Sequence[AttendedWord]) -> list[Piece]:
    """The stretch of the text that gets the most attention."""
    starts = [word.start for word in words]
    totals = [0.0, *accumulate(word.weight for word in words)]
    lead = 60  # characters of context before the first word

    def attention_from(n: int) -> float:
        return totals[bisect_left(starts, starts[n] + EXCERPT - lead)] - totals[n]

    start = 0
    if len(text) > EXCERPT:
        first = starts[max(range(len(words)), key=attention_from)]
        start = max(0, min(first - lead, len(text) - EXCERPT))
        start = text.find(" ", start, first) + 1 or start if start else 0
    end = start + EXCERPT
    end = max(text.rfind(" ", start, end), end - 40) if end < len(text) else len(text)
    marked = [
        (re.sub(r"(\s|\\n)+", " ", own), level) for own, level in pieces(text, words, start, end)
    ]
    before, after = "… " if start > 0 else "", " …" if end < len(text) else ""
    return [(before, 0), *marked, (after, 0)]


def best_excerpts(analysis: Analysis) -> dict[int, list[Piece]]:
    rows = np.array([row for own in analysis.best_rows for row in own], np.int64)
    attended = analysis.model.attention(analysis.output, rows, analysis.row_topics.tops[rows])
    return {row: excerpt(analysis.output.passages.texts[row], words) for row, words in attended}


def held_rows(analysis: Analysis) -> Counts:
    """All that are not blank, or as large a random sample of them as the page can hold."""
    lengths = np.array([len(text.strip()) for text in analysis.output.passages.texts], np.int64)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(lengths))[:MAX_TEXTS]
    return np.sort(rows[np.cumsum(lengths[rows]) <= MAX_CHARACTERS])


def as_json(analysis: Analysis, rows: Counts, topic_map: TopicMap) -> str:
    """A list for each field, the best fit first. `corpus.js` reads it."""
    row_topics, texts = analysis.row_topics, analysis.output.passages.texts
    typicality = analysis.model.typicality(row_topics)
    rows = rows[np.lexsort((-np.nan_to_num(row_topics.fit_scores[rows]), -typicality[rows]))]
    tops, owners = row_topics.tops[rows], analysis.owners[rows]
    attended = analysis.model.attention(
        analysis.output, rows[tops != NO_TOPIC], tops[tops != NO_TOPIC]
    )
    marked = {row: _marked(pieces(texts[row], words)) for row, words in attended}
    shown = [marked.get(row) or (unescape(texts[row]), []) for row in rows.tolist()]
    groups, periods = analysis.breakdowns.groups, analysis.breakdowns.periods
    values = analysis.values[owners].tolist() if analysis.breakdowns.values else []
    mentioned = _mentioned(analysis, rows)
    fields = {
        "row": rows.tolist(),
        "id": [analysis.label(row) for row in rows.tolist()],
        "text": [text for text, _ in shown],
        "marks": [marks for _, marks in shown],
        "topic": analysis.model.top_numbers(row_topics)[rows].tolist(),
        "mention": mentioned,
        "coded": row_topics.is_coded[rows].astype(int).tolist() if analysis.model.coded else [],  # type: ignore[index]
        "percent": np.rint(100 * row_topics.proportions[rows, tops]).astype(int).tolist(),
        "place": topic_map.dots(row_topics.proportions[rows], tops).round().astype(int).tolist(),
        "group": groups.parts[owners].tolist() if groups else [],
        "period": periods.parts[owners].tolist() if periods else [],
        "saved": _cells_to_save(analysis, rows, [text for text, _ in shown])
        | {"mentions": _mention_cells(analysis, mentioned)},
        "value": [None if np.isnan(value) else value for value in values],
    }
    return in_a_script(fields)


def in_a_script(fields: dict[str, Any]) -> str:
    """JSON with no `<`, so that nothing in it can end the element that holds it."""
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _mentioned(analysis: Analysis, rows: Counts) -> list[list[int]]:
    if not analysis.model.mention_table:
        return []
    numbers = analysis.model.summary.numbers
    return [[*compress(numbers, flags)] for flags in analysis.row_topics.mentions[rows].tolist()]


def _cells_to_save(analysis: Analysis, rows: Counts, shown: Sequence[str]) -> dict[str, Any]:
    """For a saved selection, as `labelled.csv` has them. `text` has those that differ on screen."""
    groups, values = analysis.breakdowns.groups, analysis.breakdowns.values
    owners, passages = analysis.owners[rows], analysis.output.passages
    texts = (defused(passages.texts[row]) for row in rows.tolist())
    columns: dict[str, list[Any]] = {"row": (analysis.numbers[owners] + 1).tolist()}
    if passages.are_parts:
        columns["passage"] = (rows - passages.firsts[owners] + 1).tolist()
    if analysis.ids:
        columns["id"] = [defused(analysis.ids[row]) for row in owners.tolist()]
    return {
        "first": columns,
        "text": {place: text for place, text in enumerate(texts) if text != shown[place]},
        "names": {topic.topic: defused(topic.name) for topic in analysis.model.topics},
        "group": [defused(groups.values[row]) for row in owners.tolist()] if groups else None,
        "valueTitle": defused(values.title) if values else None,
    }


def _mention_cells(analysis: Analysis, mentioned: list[list[int]]) -> dict[str, Any]:
    """For each set of topics that occurs, by their numbers."""
    names = {topic.topic: topic.name_in_a_list for topic in analysis.model.topics}
    sets = dict.fromkeys(map(tuple, mentioned))
    return {",".join(map(str, own)): defused("; ".join(names[n] for n in own)) for own in sets}


def _marked(parts: Sequence[Piece]) -> tuple[str, list[int]]:
    """The text, and each mark's start, end and level. JavaScript counts in UTF-16."""
    ends = [*accumulate(len(text.encode("utf-16-le", "replace")) // 2 for text, _ in parts)]
    marks = [n for at in range(1, len(parts), 2) for n in (ends[at - 1], ends[at], parts[at][1])]
    return "".join(text for text, _ in parts), marks


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
