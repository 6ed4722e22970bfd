"""Users' posts and tags as TAKG's tokens, and its keyphrases as tags again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import regex

from tan_ntm_tf.keyphrases.vocabulary import Phrase
from tan_ntm_tf.text.tokens import TOKEN, fold

# TOKEN's last choice is a word. Here that goes on through "node.js", "c++" and "c#".
PATTERN = TOKEN + r"(?:\.[\p{Ll}\p{N}]+)*(?:\+\+|#)?|\n[\r\n]*"
LINE_BREAK = "<sep>"
MARKUP = ("<", "&", "\x1b")  # how TOKEN's HTML tags, entities and colour codes start
JOINTS = ("-", "/", "_", "'", "’", "&")  # kept between two words of a copied phrase

_fold = lru_cache(100_000)(fold)


class Keyphrase(NamedTuple):
    """`probability` is the chance that the model writes this, if asked for one keyphrase."""

    text: str
    probability: float


@dataclass(frozen=True)
class Text:
    """A post's first tokens, and their places in it."""

    written: str
    tokens: list[str]
    spans: list[tuple[int, int]]

    def spelling(self, phrase: Phrase) -> str | None:
        """As the post writes it, if it does."""
        for start in range(len(self.tokens) - len(phrase) + 1):
            if tuple(self.tokens[start : start + len(phrase)]) == phrase:
                spans = self.spans[start : start + len(phrase)]
                gaps = [self.written[end:begin] for (_, end), (begin, _) in pairwise(spans)]
                joints = ["", *(gap if gap in JOINTS else " " for gap in gaps)]
                words = (self.written[begin:end] for begin, end in spans)
                return "".join(map(str.__add__, joints, words))
        return None


def read_post(text: str, max_length: int, pattern: str = PATTERN) -> Text:
    text = text.strip().encode(errors="replace").decode()  # half an emoji could not be saved
    matches = (match for match in regex.finditer(pattern, text) if match[0][0] not in MARKUP)
    found = list(islice(matches, max_length))
    tokens = [LINE_BREAK if match[0].isspace() else _fold(match[0]) for match in found]
    return Text(text, tokens, [match.span() for match in found])


def is_word(token: str) -> bool:
    return token[:1].isalnum()


def tag_phrase(tag: str) -> Phrase:
    """`machine-learning` has the tokens of "machine learning", so that it can be copied."""
    return tuple(filter(is_word, read_post(tag, 100).tokens)) or ("".join(fold(tag).split()),)


def tag_spellings(tags: Iterable[str]) -> dict[str, str]:
    """From a phrase's tokens, with spaces between, to the commonest way to write that tag."""
    rarest_first = reversed(Counter(tags).most_common())
    return {" ".join(tag_phrase(tag)): tag for tag, _ in rarest_first}


def as_keyphrases(
    found: Sequence[tuple[Phrase, float]], post: Text, spellings: Mapping[str, str]
) -> list[Keyphrase]:
    """Known tags, and phrases of the post. Anything else that a search finds is mostly noise."""
    kept: dict[str, Keyphrase] = {}
    for phrase, probability in found:
        text = spellings.get(" ".join(phrase))
        if text is None and phrase and all(map(is_word, phrase)):
            text = post.spelling(phrase)
        if text:
            kept.setdefault(text, Keyphrase(text, probability))
    return list(kept.values())
