"""Cutting text into tokens, by rules that an exported TensorFlow graph can follow too."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import regex
from numpy.typing import NDArray

from tan_ntm_tf.corpus.corpus import Corpus
from tan_ntm_tf.errors import InputError

MAX_SPELLINGS = 5_000_000

# Lines of saved mail that are about its route. The subject is about its topic, and stays.
MAIL_HEADERS = (
    "N[Nn][Tt][Pp]-Posting-[Hh]ost|Organization|Lines|Distribution|Reply-To|In-[Rr]eply-[Tt]o|"
    "Message-I[Dd]|Article-I[.]D[.]|News-Software|Originator|Content-Type|X-[A-Z][A-Za-z-]{1,30}"
)

# Read alike by Python's `regex` and by RE2, which is why it has no \s, \w or look-around.
# Only the last choice gives words. The others keep pieces of addresses and markup from being words.
TOKEN = "|".join(
    [
        r"(?:https?://|www\.)[!-~]+",
        r"[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9.-]+",
        r"</?[A-Za-z]{1,10}(?: [A-Za-z-]{1,20}=[^<>]{0,300}| ?/)?>",
        r"&#?[A-Za-z0-9]{1,8};",
        r"\x1b\[[0-9;]{0,20}m",  # a terminal's colours
        # Escapes that an export left in the text. An accent's takes its word, or "tr" would stay.
        r"[A-Za-z]{0,30}(?:\\u00[c-f][0-9a-f][A-Za-z]{0,30})+",
        r"\\(?:n|u[0-9a-f]{4})",
        rf"\n(?:{MAIL_HEADERS}): [^\n]{{0,200}}",
        r"[A-Za-z]{1,8}[nN]['’][tT]",  # or "won't" would leave "won"
        r"[.,;:!?()]",  # no phrase spans these
        "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}\u00ad\u200c\u200d]*",
    ]
)
IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")  # such as the soft hyphen
UNSEGMENTED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{7}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20}"
)


def fold(token: str) -> str:
    """Unicode's NFKC_Casefold, as in tensorflow-text: `Straße` and `STRASSE` are one form."""
    return unicodedata.normalize("NFKC", plain(token).casefold())


@dataclass(frozen=True, eq=False)
class Tokens:
    """Texts as a corpus of folded forms, and each form's commonest spelling."""

    forms: Corpus
    spellings: Sequence[str]


def split(texts: Iterable[str], pattern: str = TOKEN) -> Tokens:
    find_tokens = regex.compile(pattern).findall
    written: dict[str, int] = defaultdict(count(1).__next__, {"": 0})  # 0 is padding
    tokens, offsets = array("i"), [0]
    for text in texts:
        tokens.extend(map(written.__getitem__, find_tokens(text)))
        offsets.append(len(tokens))
        if len(written) > MAX_SPELLINGS:
            raise InputError(
                f"These texts have over {MAX_SPELLINGS:,} different words, which is the limit. "
                "Remove ids and encoded data from them."
            )

    # Folding is slow, so each distinct spelling is folded once.
    written_ids = np.frombuffer(tokens, np.int32)
    uses = np.bincount(written_ids, minlength=len(written))
    forms: dict[str, int] = defaultdict(count().__next__)
    form_ids = np.array([forms[fold(token)] for token in written], np.int32)
    rarest_first = sorted(zip(uses.tolist(), written, form_ids.tolist(), strict=True))
    spellings = {form: token for _, token, form in rarest_first}

    ids = np.arange(len(offsets) - 1)
    corpus = Corpus(form_ids[written_ids], np.array(offsets), tuple(forms), ids)
    return Tokens(corpus, [spellings[form] for form in range(len(forms))])


def plain(spelling: str) -> str:
    """Without ligatures and invisible characters, in its own case."""
    return unicodedata.normalize("NFKC", IGNORABLE.sub("", spelling))


def pair_starts(corpus: Corpus, is_wanted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The places of the wanted tokens that do not end their document."""
    has_next = np.ones(len(corpus.tokens), bool)
    has_next[corpus.offsets[1:][corpus.lengths > 0] - 1] = False
    return np.flatnonzero(is_wanted & has_next)


def pair_codes(corpus: Corpus, places: NDArray[np.int64]) -> NDArray[np.int64]:
    """The token at each place and the next as one number, `first * V + second`."""
    firsts, seconds = corpus.tokens[places], corpus.tokens[places + 1]
    return firsts.astype(np.int64) * len(corpus.vocabulary) + seconds


def require_spaces(texts: Sequence[str]) -> None:
    sample = [text for text in texts[:: max(1, len(texts) // 1000)] if text]
    if sum(bool(UNSEGMENTED.search(text)) for text in sample) > len(sample) / 4:
        raise InputError(
            "These texts have no spaces between their words. Split them into tokens first (for "
            'Chinese: " ".join(jieba.cut(text))), and pass the tokens with spaces between them.'
        )
