"""A fitted ranker: how it tags raw text, says why, and is saved."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tan_ntm_tf.apps.keyphrases.ranking.evidence import Candidates, Memory, Occurrences, Read
from tan_ntm_tf.apps.keyphrases.ranking.judge import Judge
from tan_ntm_tf.apps.keyphrases.ranking.posts import Posts
from tan_ntm_tf.apps.keyphrases.ranking.space import Space
from tan_ntm_tf.apps.keyphrases.settings import LIKELY, MAX_TOP, TaggerSummary
from tan_ntm_tf.apps.keyphrases.text import Keyphrase
from tan_ntm_tf.apps.saved import Saved, vocabulary_part
from tan_ntm_tf.embeddings.model_files import ENGLISH, MULTILINGUAL
from tan_ntm_tf.embeddings.pieces import wordllama_notice
from tan_ntm_tf.embeddings.sentences import SentenceModel
from tan_ntm_tf.text.languages import is_common_word, stop_words
from tan_ntm_tf.text.tokens import Tokeniser
from tan_ntm_tf.training.progress import counted

PART = 2_000  # posts that are read at a time
REASONS = 3  # words, and similar posts
SAME = 0.9  # the cosine of two posts' terms
SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class Reason(NamedTuple):
    """A tag, the post's `words` that speak for it, and similar training `rows` that have it."""

    text: str
    probability: float
    words: list[str]
    rows: list[int]


@dataclass(frozen=True, eq=False)
class Ranker:
    tags: list[str]
    tokeniser: Tokeniser
    language: str
    space: Space
    memory: Memory
    rows: NDArray[np.int64]  # of the seen posts in their file, from 1
    judge: Judge
    summary: TaggerSummary

    @classmethod
    def load(cls, saved: Saved[TaggerSummary]) -> Self:
        text = saved.vocabulary()
        with np.load(saved.path("ranker")) as arrays:

            def sparse(name: str) -> Any:
                *own, shape = (arrays[f"{name}-{part}"] for part in SPARSE_PARTS)
                return csr_array(tuple(own), tuple(shape))

            posts, names = (
                Read(sparse(n), arrays[n].astype(np.float32)) for n in ("posts", "names")
            )
            tagged = sparse("has"), sparse("occurs"), names, arrays["name_lengths"]
            memory, rows = Memory(posts, *tagged, arrays["regression"]), arrays["rows"]
            space, judge = (
                kind(*(arrays[f.name] for f in fields(kind))) for kind in (Space, Judge)
            )
        if len(text["tags"]) != memory.has.shape[1]:
            raise saved.mismatch()
        own = text["tags"], Tokeniser.from_fields(text), text["language"]
        return cls(*own, space, memory, rows, judge, saved.summary)  # type: ignore[arg-type]

    def parts(self) -> dict[str, bytes]:
        memory = self.memory
        arrays = vars(self.space) | vars(self.judge) | {"rows": self.rows}
        arrays |= {"name_lengths": memory.name_lengths, "regression": memory.regression}
        sparse = {"has": memory.has, "occurs": memory.occurs}
        for name, read in (("posts", memory.posts), ("names", memory.names)):
            sparse[name], arrays[name] = read.terms, read.vectors.astype(np.float16)
        for name, own in sparse.items():
            arrays |= {f"{name}-{part}": getattr(own, part) for part in SPARSE_PARTS}
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        text = {"tags": self.tags, "language": self.language, **asdict(self.tokeniser)}
        return {"ranker": buffer.getvalue(), "NOTICE": wordllama_notice(), **vocabulary_part(text)}

    def generate(
        self,
        texts: Sequence[str],
        top: int | None,
        threshold: float | None = None,
        verbose: bool = False,
    ) -> list[list[Keyphrase]]:
        """The best first. With neither limit, a post gets the tags that are likely."""
        tagged = counted(self._tagged(texts, top, threshold), len(texts), verbose)
        return [[Keyphrase(self.tags[tag], chance) for tag, chance in own] for own, _ in tagged]

    def explain(
        self,
        texts: Sequence[str],
        top: int | None,
        threshold: float | None = None,
        verbose: bool = False,
    ) -> list[list[Reason]]:
        tagged = counted(self._tagged(texts, top, threshold), len(texts), verbose)
        return [self._reasons(own, *place) if own else [] for own, place in tagged]

    def _tagged(
        self, texts: Sequence[str], top: int | None, threshold: float | None
    ) -> Iterator[tuple[list[tuple[int, float]], Any]]:
        """Each post's tags with their chances, and how it was read."""
        least = (0 if top else LIKELY) if threshold is None else threshold
        for start in range(0, len(texts), PART):
            posts = Posts.read(
                texts[start : start + PART], self.tokeniser, self.language, self._model
            )
            read, spelling = self.space.read(posts), posts.spelling(self.space.terms)
            found = self.memory.candidates(read, Occurrences.find(posts, self._names), top or 0)
            has_terms = self._is_readable(posts, read, spelling, may_guess=least == 0)
            for row, own in enumerate(ranked(found, self.judge, len(posts))):
                kept = [pair for pair in own[: top or MAX_TOP] if pair[1] >= least]
                yield kept if has_terms[row] else [], (posts, read, spelling, row)

    def _is_readable(
        self, posts: Posts, read: Read, spelling: Any, may_guess: bool
    ) -> NDArray[np.bool_]:
        """Function words say nothing, unless a seen post has only the same ones, as "No" does.

        The meaning of a real word that no seen post has is enough for a guess.
        """
        words, is_known = posts.forms.vocabulary, spelling.sum(axis=1) > 0
        if may_guess:
            is_known |= [is_common_word(word, self.language) for word in words]
        is_telling = is_known & ~np.isin(words, [*stop_words(self.language)])
        is_readable = posts.forms.sparse_counts() @ is_telling.astype(np.float32) > 0
        for row in np.flatnonzero(~is_readable & (np.diff(read.terms.indptr) > 0)):
            is_readable[row] = self.memory.likeness(read.select([row]))[0].max() > SAME
        return np.asarray(is_readable)

    def _reasons(
        self, tags: list[tuple[int, float]], posts: Posts, read: Read, spelling: Any, row: int
    ) -> list[Reason]:
        forms, unwanted = posts.forms, stop_words(self.language)
        ids = [n for n in np.unique(forms.document(row)) if forms.vocabulary[n] not in unwanted]
        own, reasons = read.select([row]), []
        likeness, terms = sum(self.memory.likeness(own))[0], spelling[ids].multiply(own.terms)  # type: ignore[index]
        for tag, chance in tags:
            scores, tagged = terms @ self.memory.telling(tag), self.memory.tagged(tag)
            telling = [n for n in np.argsort(-scores)[:REASONS] if scores[n] > scores.max() / 4]
            nearest = tagged[np.argsort(-likeness[tagged], kind="stable")[:REASONS]]
            words = [forms.vocabulary[ids[n]] for n in telling]
            reasons.append(Reason(self.tags[tag], chance, words, self.rows[nearest].tolist()))
        return reasons

    @cached_property
    def _model(self) -> SentenceModel | None:
        files = {each.name: each for each in (ENGLISH, MULTILINGUAL)}.get(self.summary.embeddings)
        return SentenceModel(files) if files else None

    @cached_property
    def _names(self) -> Posts:
        return Posts.read(as_texts(self.tags), self.tokeniser, self.language, None)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_model"}


def as_texts(tags: Sequence[str]) -> list[str]:
    return [tag.replace("-", " ").replace("_", " ") for tag in tags]


def ranked(found: Candidates, judge: Judge, posts: int) -> list[list[tuple[int, float]]]:
    """Each post's candidates with their chances, the best first."""
    chances = judge.chances(found.features)
    order = np.lexsort((-chances, found.rows))
    pairs = [*zip(found.tags[order].tolist(), chances[order].tolist(), strict=True)]
    starts = np.searchsorted(found.rows[order], np.arange(posts + 1)).tolist()
    return [pairs[start:end] for start, end in pairwise(starts)]
