"""A model is shared, so it keeps no word of just one document, and no one's contact details."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.text import languages

RUN = 5  # words. So many in a row that an earlier document has too are taken for a quotation.
# What so many rows have is a stock answer's or a form's: a dictionary word, and any other.
MANY, VERY_MANY = 5, 20
# Among a document's first words, these come before another message's subject.
REPLY_MARKS, OPENING = {"re", "fw", "fwd", "aw", "wg"}, 3

_AT = r"\s?(?:[@＠]|%40|&#0?64;|[(\[](?:at|@)[)\]])\s?"
_DOT = r"(?:\.| ?[(\[](?:dot|\.)[)\]] ?)"
E_MAIL = (
    rf"(?<![\w.'’%+-])[\w.'’%+-]{{1,64}}"
    rf"(?:{_AT}(?:[\w-]+{_DOT})+[^\W\d]{{2,}}|@[^\W\d][\w.-]*)"
)
# Seven digits or more, however they are grouped. After a letter it takes ten: KB5034441 is a code.
_DIGIT = r"[\s()./_·•‐-―−-]{0,3}\d"
PHONE = rf"(?<![A-Za-z\d])\d(?:{_DIGIT}){{6,}}|\d(?:{_DIGIT}){{9,}}"
CONTACT = re.compile(f"{E_MAIL}|{PHONE}")
SIGN_OF_CONTACT = re.compile(r"[@＠\d]|at[)\]]")  # far quicker to rule out


def without_contacts(text: str) -> str:
    """Each e-mail address and phone number becomes a semicolon and spaces."""
    if not SIGN_OF_CONTACT.search(text):
        return text
    return CONTACT.sub(lambda match: ";".ljust(len(match[0])), text)


def is_original(corpus: Corpus) -> NDArray[np.bool_]:
    """For each token, whether it is its document's own, and not copied or quoted from another.

    Marks and line ends do not count, so a quotation may be wrapped anew behind `>`.
    """
    is_word = np.array([name[:1].isalnum() for name in corpus.vocabulary])[corpus.tokens]
    words, owners = corpus.tokens[is_word].astype(np.uint64), corpus.locations()[0][is_word]
    lengths = np.bincount(owners, minlength=len(corpus))[owners]
    is_copied, hashes = np.zeros(len(words), bool), np.zeros(len(words), np.uint64)
    for size in range(1, RUN + 1):
        hashes = hashes * np.uint64(1_000_000_007) + np.roll(words, 1 - size)
        starts = np.flatnonzero(owners[size - 1 :] == owners[: max(0, len(words) - size + 1)])
        if size < RUN:  # so short a run is a quotation only if it is all of some document
            whole = starts[lengths[starts] == size]
            quoting = starts[np.isin(hashes[starts], hashes[whole])] if size > 1 else whole[:0]
            starts = np.concatenate([whole, quoting])
        _, firsts, runs = np.unique(hashes[starts], return_index=True, return_inverse=True)
        copies = starts[owners[starts] != owners[starts[firsts[runs]]]]
        is_copied[copies[:, None] + np.arange(size)] = True
    is_own = np.ones(len(corpus.tokens), bool)
    is_mark = np.array([name in REPLY_MARKS for name in corpus.vocabulary])[words]
    is_own[is_word] = ~(is_copied | _is_quoted_subject(is_mark, owners))
    return is_own


def _is_quoted_subject(is_mark: NDArray[np.bool_], owners: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each word, whether it comes so soon after "Re:" that no whole run may reveal it."""
    found = np.flatnonzero(is_mark)
    marks = found[found - np.searchsorted(owners, owners[found]) < OPENING, None]
    following = np.minimum(marks + np.arange(1, RUN), len(owners) - 1)
    is_subject = np.zeros(len(owners), bool)
    is_subject[following[owners[following] == owners[marks]]] = True
    return is_subject


def shared_forms(corpus: Corpus, is_own: NDArray[np.bool_], language: str) -> set[str]:
    """Those that two documents have in their own words, and stock words."""
    rows, authors = _spread(corpus, np.ones_like(is_own)), _spread(corpus, is_own)
    forms = zip(corpus.vocabulary, authors.tolist(), rows.tolist(), strict=True)
    return {form for form, own, count in forms if own > 1 or is_stock([form], count, language)}


def is_stock(forms: Sequence[str], rows: int, language: str) -> bool:
    """Whether so many rows have this word or phrase that it is kept even if they are copies."""
    if not MANY <= rows < VERY_MANY:
        return rows >= VERY_MANY
    stop_words = languages.stop_words(language)
    return all(form in stop_words or languages.is_common_word(form, language) for form in forms)


def shared(documents: Iterable[Sequence[str]], language: str) -> set[str]:
    """`shared_forms`, of documents as lists of tokens."""
    corpus = as_corpus(documents)
    return shared_forms(corpus, is_original(corpus), language)


def as_corpus(documents: Iterable[Sequence[str]]) -> Corpus:
    listed = list(documents)
    return Corpus.from_documents(listed, list(dict.fromkeys(chain.from_iterable(listed))))


def _spread(corpus: Corpus, is_counted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """In how many documents each id is."""
    offsets = np.concatenate([[0], np.cumsum(is_counted)])[corpus.offsets]
    counted = replace(corpus, tokens=corpus.tokens[is_counted], offsets=offsets)
    return np.bincount(counted.sparse_counts().indices, minlength=len(corpus.vocabulary))
