"""Users' posts and tags as TAKG's tokens, and its keyphrases as tags again."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from tan_ntm_tf.takg.config import Phrase
from tan_ntm_tf.text.patterns import LINE_END_HYPHEN, NOT_WORDS, WORD, fold
from tan_ntm_tf.text.segments import UNSPACED
from tan_ntm_tf.text.tokens import Tokeniser

# Here a word goes on through "node.js".
PATTERN = rf"{NOT_WORDS}|[.,;:!?()。，！？।]|(?:{WORD})(?:\.[\p{{Ll}}\p{{N}}]+)*(?:\+\+)?|\n[\r\n]*"
LINE_BREAK = "<sep>"
MARKUP = ("<", "&", "\x1b")  # how HTML tags, entities and colour codes start
JOINTS = ("-", "/", "_", "'", "’", "&")  # kept between two words of a copied phrase

_form = lru_cache(100_000)(Tokeniser.form)


class Keyphrase(NamedTuple):
    """`probability` is the chance that the post has this tag.

    For the paper's generator it is the chance of being written, if one keyphrase is asked for.
    """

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
                words = [re.sub(LINE_END_HYPHEN, "", self.written[slice(*span)]) for span in spans]
                tight = (*JOINTS, "") if any(map(UNSPACED.search, words)) else JOINTS
                joints = ["", *(gap if gap in tight else " " for gap in gaps)]
                return "".join(map(str.__add__, joints, words))
        return None


def read_post(text: str, max_length: int, tokeniser: Tokeniser) -> Text:
    text = text.strip().encode(errors="replace").decode()  # half an emoji could not be saved
    text = tokeniser.prepare(text)
    found = [
        *islice((each for each in tokeniser.find(text) if each[0][0] not in MARKUP), max_length)
    ]
    tokens = [LINE_BREAK if token.isspace() else _form(tokeniser, token) for token, _, _ in found]
    return Text(text, tokens, [(start, end) for _, start, end in found])


def is_word(token: str) -> bool:
    return token[:1].isalnum()


def tag_phrase(tag: str, tokeniser: Tokeniser) -> Phrase:
    """`machine-learning` has the tokens of "machine learning", so that it can be copied."""
    tokens = read_post(tag, 100, tokeniser).tokens
    return tuple(filter(is_word, tokens)) or ("".join(fold(tag).split()),)


def tag_spellings(tags: Iterable[str], tokeniser: Tokeniser) -> dict[str, str]:
    """From a phrase's tokens, with spaces between, to the commonest way to write that tag."""
    rarest_first = reversed(Counter(tags).most_common())
    return {" ".join(tag_phrase(tag, tokeniser)): tag for tag, _ in rarest_first}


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
