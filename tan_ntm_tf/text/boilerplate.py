"""Signatures, disclaimers and much-quoted lines, which would make the most coherent topics."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import regex

MIN_DOCUMENTS = 4
MIN_CHARACTERS = 20  # a shorter line, such as an item of a list, may well recur by chance

# An address or a number may be all that differs between two copies of a line.
ADDRESS = regex.compile(r"(?<!\S)[^\s@]*@\S*")
WORD = regex.compile(r"[\p{L}\p{M}]+")


def without_boilerplate(texts: Sequence[str]) -> tuple[list[str], int]:
    """The texts with the lines that many share left blank, and how many such lines there are.

    A text with no line of its own stays whole, and copies of a text count as one.
    """
    lines = {text: text.split("\n") for text in texts if "\n" in text.strip()}
    keys = {text: [*map(_key, lines[text])] for text in lines}
    spread = Counter(key for text in keys for key in set(keys[text]) if key)

    shortened, dropped = {}, set()
    for text in keys:
        shared = {key for key in keys[text] if spread[key] >= MIN_DOCUMENTS}
        pairs = zip(lines[text], keys[text], strict=True)
        own = "\n".join("" if key in shared else line for line, key in pairs)
        if shared and WORD.search(own):
            shortened[text] = own
            dropped |= shared
    return [shortened.get(text, text) for text in texts], len(dropped)


def _key(line: str) -> str:
    line = unicodedata.normalize("NFKC", line).strip()
    if len(line) < MIN_CHARACTERS:
        return ""
    return " ".join(WORD.findall(ADDRESS.sub("", line))).casefold()
