"""A text's clauses. "The food was great but we waited an hour" has two, on two subjects.

Marks and a few conjunctions part them, so this needs no parser and serves most languages.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import regex

from tan_ntm_tf.text.passages import Passages
from tan_ntm_tf.text.segments import UNSPACED

# Words that turn to another point, and words that only add one.
TURNS = (
    "but|although|though|however|whereas|except|aber|jedoch|allerdings|obwohl|mais|cependant|"
    "pourtant|pero|aunque|sin embargo|mas|porém|però|tuttavia|maar|echter|ancak|fakat|"
    "но|однако|хотя"
)
CHINESE_TURNS = "但是|可是|不过"
JOINS = "and|und|et|y|och|og|и"
ABBREVIATION = r"\b(?:\p{L}|Mrs?|Ms|Dr|St|Prof|vs|ca|bzw)"
STOP = "|".join(
    [
        rf"(?<!{ABBREVIATION})\.[\"”’)]*+(?=\s|\p{{Lu}}\p{{Ll}})|\.{{2,}}+",
        r"[!?…。！？；।؟]++[\"”’)]*+",
        r"(?<!&#?\w{1,8});",  # but not that of &amp;
        r"\n(?=[ \r]*+[-*•\n\p{Lu}])|\\n|<br ?/?>",  # a line that is only wrapped goes on
    ]
)
CUT = regex.compile(
    rf"(?P<stop>{STOP})"
    rf"|(?P<turn>\s(?=(?i:{TURNS})\b)|(?={CHINESE_TURNS}))"
    r"|(?P<pause>[,:](?=\s)|[，،]|\s[-–—]{1,3}(?=\s))"
    rf"|(?P<join>\s(?=(?i:{JOINS})\s))"
)
SENTENCE_END = regex.compile(f"(?P<stop>{STOP})")
OPENING = regex.compile(rf"^(?i:{TURNS}|{JOINS}),?\s+")
TURN = regex.compile(rf"\s*(?:(?i:{TURNS})\b|{CHINESE_TURNS})")
# The letters that both sides of a cut need. "Clean, quiet and cheap" stays whole.
LEAST = {"stop": 2, "turn": 4, "pause": 10, "join": 16}
LONGEST = 400  # characters, beyond which a clause is cut at a space
WIDE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")  # each is like three letters


def clauses(text: str) -> list[str]:
    """Together they are all of the text."""
    return [piece for a, b in pairwise(_cuts(text, CUT)) for piece in _short(text[a:b])]


def sentences(text: str) -> list[str]:
    return [piece for a, b in pairwise(_cuts(text, SENTENCE_END)) for piece in _short(text[a:b])]


def bare(clause: str) -> str:
    """Without the conjunction and the commas that tied it to its neighbours."""
    return OPENING.sub("", clause.strip()).rstrip(",;:，،-–— ") or clause.strip()


def goes_on(first: str, second: str) -> bool:
    """Whether two neighbouring clauses are of one sentence, with no "but" between them."""
    ends = (match.end() for match in SENTENCE_END.finditer(first + second))
    return not TURN.match(second) and len(first) not in ends


def in_clauses(texts: Sequence[str]) -> Passages:
    found = [*map(clauses, texts)]
    return Passages([clause for own in found for clause in own], np.cumsum([0, *map(len, found)]))


def _cuts(text: str, pattern: Any) -> list[int]:
    candidates = [(match.end(), match.lastgroup) for match in pattern.finditer(text)]
    cuts = [0]
    for (place, kind), (following, _) in pairwise([*candidates, (len(text), "")]):
        end = following if kind in ("pause", "join") else place + LONGEST
        sides = text[cuts[-1] : place][-LONGEST:].strip(), text[place:end].strip()
        is_in_list = kind == "pause" and any(_is_one_word(side) for side in sides)
        if min(map(_size, sides)) >= LEAST[kind] and not is_in_list:
            cuts.append(place)
    return [*cuts, len(text)]


def _size(part: str) -> int:
    return len(part) + (0 if part.isascii() else 2 * len(WIDE.findall(part)))


def _is_one_word(part: str) -> bool:
    return " " not in part and not UNSPACED.search(part)


def _short(clause: str) -> Iterator[str]:
    start = 0
    while len(clause) - start > LONGEST:
        end = clause.rfind(" ", start + LONGEST // 2, start + LONGEST) + 1 or start + LONGEST
        yield clause[start:end]
        start = end
    yield clause[start:]
