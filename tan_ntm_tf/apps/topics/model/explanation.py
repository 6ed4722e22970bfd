"""A topic's attention, laid over the original text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from tan_ntm_tf.text.entities import unescape


class AttendedWord(NamedTuple):
    """`word` is `text[start:end]`."""

    word: str
    start: int
    end: int
    weight: float


class Mention(NamedTuple):
    """A topic that a text raises, and the `clause` that shows it."""

    topic: int
    name: str
    chance: float
    clause: str


@dataclass(frozen=True)
class Explanation:
    """`words` are in the text's order, and their weights add up to 1.

    A text with no known word has no words, and its `topic` and `name` are None. One that
    `fits` no topic is explained by the nearest.
    """

    text: str
    topic: int | None
    name: str | None
    proportion: float
    words: list[AttendedWord]
    fits: bool = True
    mentions: Sequence[Mention] = ()

    def most_attended(self, n: int = 10) -> list[AttendedWord]:
        return sorted(self.words, key=lambda word: -word.weight)[:n]

    def pieces(self, start: int = 0, end: int | None = None) -> Iterator[tuple[str, float]]:
        """The text in pieces, with strengths from 0 to 1. Less than average attention is 0."""
        end = len(self.text) if end is None else end
        strongest = max((word.weight for word in self.words), default=1)
        for word in self.words:
            if start <= word.start and word.end <= end and word.weight * len(self.words) > 0.999:
                yield self.text[start : word.start], 0
                yield word.word, word.weight / strongest
                start = word.end
        yield self.text[start:end], 0

    def _repr_html_(self) -> str:
        """For notebooks, whose typesetter must not read dollar signs as mathematics."""
        marked = "".join(
            f'<span style="background:rgba(255,184,28,{strength:.2f})">'
            f"{escape(unescape(text))}</span>"
            for text, strength in self.pieces()
        )
        title = "No known word" if self.name is None else f"{self.name} ({self.proportion:.0%})"
        if self.words and not self.fits:
            title = f"No topic fits. Shown: {title}"
        style = 'class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap"'
        mentions = "".join(
            f"<br>Mentions <b>{escape(name)}</b> ({chance:.0%}): {escape(unescape(clause))}"
            for _, name, chance, clause in self.mentions
        )
        return f"<p {style}><b>{escape(title)}</b><br>{marked}{mentions}</p>"
