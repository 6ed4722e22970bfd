"""What an extractor returns."""

from typing import NamedTuple


class Keyword(NamedTuple):
    """`text` is as the document writes it. `score`, from 0 to 1, is its chance of being right."""

    text: str
    score: float


class WordSurprisal(NamedTuple):
    """`word` is `text[start:end]`, and `surprisal` is in bits.

    `score` is the surprisal standardised within the document and squeezed into (−1, 1).
    `attention` is the word's share of T-TAN's, and None under other contexts.
    """

    word: str
    start: int
    end: int
    surprisal: float
    score: float
    attention: float | None
