"""Naming groups of texts by a phrase of their own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.topics.fitting.groups import Groups, members
from tan_ntm_tf.apps.topics.model.summary import MIXED
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Meanings, Pieces, Vectors
from tan_ntm_tf.embeddings.sentences import SentenceModel
from tan_ntm_tf.text.languages import is_common_word, stop_words
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.phrases import ARTICLES, Phrases

TOKENS = 400_000  # in which phrases are sought
CANDIDATES, MOST_CANDIDATES = 36, 1_000  # for a group, and for all
# A phrase's score is its cosine with the group's mean text, and these parts.
RIVALS = -0.3  # times its cosine with the nearest other group
PICKING_OUT = 0.35  # times the root of its F1
NOUN, WHOLE = 0.15, 0.15  # times `nounness` and `wholeness`
# Several words say more than one. But "Champions League" is too narrow for a large group of news.
SEVERAL_WORDS, IN_A_BROAD_GROUP = 0.1, -0.1
BROAD_SHARE, BROAD_LENGTH = 0.08, 30  # of the texts, and tokens in the median one
NARROW_PHRASE, NARROW_WORD, USUAL = -0.3, -0.09, 0.07  # for an F1 of 0, fading out by the usual F1
ODD = -0.1  # for a word that no dictionary has, or an article or a negation
ALIKE = 0.85  # the cosine of two names that say the same
# A group is mixed if the length of its mean text, plus this part of its best F1, is below `LOOSE`.
BY_PHRASE, LOOSE = 0.6, 0.345


@dataclass(frozen=True, eq=False)
class Namer:
    """`forms`, `owners` and any `sentences`, which are the `model`'s, have a row for each text."""

    texts: Sequence[str]
    forms: Corpus
    owners: NDArray[np.int64]
    lexicon: Lexicon
    pieces: Pieces
    model: SentenceModel | None = None
    sentences: Vectors | None = None
    finds_mixed: bool = True  # which takes the texts of other topics to compare with

    def names(self, groups: Groups, wanted: list[int], taken: Collection[str]) -> list[str]:
        """One for each of the `wanted` groups. It is empty where the texts have no phrase."""
        if not wanted or not len(self._phrases.forms):
            return [""] * len(wanted)
        count = max(groups.max(), *wanted) + 1
        f_scores = self._f_scores(groups[self._rows], count)
        most = min(CANDIDATES, max(12, MOST_CANDIDATES // len(wanted)))
        shortlists = self._shortlists(groups, f_scores, most)[wanted]
        used, places = np.unique(shortlists, return_inverse=True)

        vectors, texts = self._meanings(used)
        centres = normalize(members(groups, count).T, "l1") @ texts
        by_group = self._scores(
            used, normalize(centres) @ vectors.T, f_scores[:, used], self._is_broad(groups, count)
        )
        scores = np.take_along_axis(by_group[wanted], places, axis=1)
        is_loose = np.linalg.norm(centres, axis=1) + BY_PHRASE * f_scores.max(axis=1) < LOOSE
        is_mixed = is_loose[wanted] & np.isfinite(scores).any(axis=1) & self.finds_mixed
        scores[is_mixed] = -np.inf

        names, seen = [MIXED if own else "" for own in is_mixed], {*map(self._words_of, taken)}
        while np.isfinite(scores).any():  # the best name of all is given first
            row, place = divmod(int(scores.argmax()), len(scores[0]))
            name = self._phrases.spelled(shortlists[row, place], self._texts, self.lexicon)
            scores[row, place] = -np.inf
            if self._words_of(name) not in seen:
                names[row], scores[row] = name, -np.inf
                seen.add(self._words_of(name))
                scores -= (vectors @ vectors[places[row, place]] > ALIKE)[places]
        return names

    def _scores(
        self,
        phrases: NDArray[np.int64],
        cosines: Vectors,
        f_scores: Vectors,
        is_broad: NDArray[np.bool_],
    ) -> Vectors:
        """A row for each group, and a column for each of these phrases, as in the arguments."""
        second, best = np.sort(np.pad(cosines, [(1, 0), (0, 0)]), axis=0)[-2:]
        rivals = np.where(cosines == best, second, best)
        is_long = self._phrases.forms.lengths[phrases] > 1
        is_odd = np.array([*map(self._is_odd, phrases)])
        narrowness = np.maximum(1 - f_scores / USUAL, 0)

        scores = cosines + RIVALS * rivals + PICKING_OUT * f_scores**0.5
        scores += narrowness * np.where(is_long, NARROW_PHRASE, NARROW_WORD)
        scores += self._form_scores[phrases] + ODD * is_odd * (1 + is_broad[:, None])
        scores += is_long * np.where(is_broad, IN_A_BROAD_GROUP, SEVERAL_WORDS)[:, None]
        return np.where(f_scores > 0, scores, -np.inf)

    def _is_broad(self, groups: Groups, count: int) -> NDArray[np.bool_]:
        is_large = np.bincount(groups, minlength=count) >= BROAD_SHARE * len(groups)
        return np.asarray(is_large & (np.median(self.forms.lengths) >= BROAD_LENGTH))

    @cached_property
    def _rows(self) -> NDArray[np.int64]:
        share = TOKENS / max(len(self.forms.tokens), 1)
        return sample_rows(len(self.forms), max(1, round(share * len(self.forms))))

    @cached_property
    def _texts(self) -> list[str]:
        return [self.texts[row] for row in self._rows]

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases.of(self.forms.select(self._rows), self.owners[self._rows], self.lexicon)

    @cached_property
    def _form_scores(self) -> NDArray[np.float64]:
        """A heading is a whole noun phrase."""
        phrases = self._phrases
        usual = np.quantile(phrases.nounness, 0.75) + 1e-9
        return np.asarray(
            NOUN * np.minimum(phrases.nounness / usual, 1) + WHOLE * phrases.wholeness
        )

    def _is_odd(self, phrase: int) -> bool:
        words, language = self._phrases.words(phrase), self.lexicon.language
        function_words = stop_words(language)
        if words[0] in function_words or function_words & {*words} & ARTICLES:
            return True
        return not all(w in function_words or is_common_word(w, language) for w in words)

    def _f_scores(self, groups: Groups, count: int) -> Vectors:
        """By which each phrase picks out each group's texts."""
        own, has = members(groups, count), self._phrases.has
        both = (own.T @ has).toarray()
        return np.asarray(2 * both / (own.sum(axis=0)[:, None] + has.sum(axis=0)))

    def _shortlists(self, groups: Groups, f_scores: Vectors, most: int) -> NDArray[np.int64]:
        """A third each: the best by F1, those of several words, and those nearest in meaning."""
        meanings, forms = Meanings(self.pieces, self.forms), self._phrases.forms
        texts = meanings.of(self.forms)
        centres = normalize(members(groups, len(f_scores)).T @ (texts - texts.mean(axis=0)))
        nearness = (centres @ meanings.of(forms).T + self._form_scores) * (f_scores > 0)
        rankings = f_scores, f_scores * (forms.lengths > 1), nearness
        return np.hstack([np.argsort(-own, kind="stable")[:, : most // 3] for own in rankings])

    def _meanings(self, phrases: NDArray[np.int64]) -> tuple[Vectors, Vectors]:
        """The vectors of those phrases and of the texts, less what all the texts share."""
        if self.model and self.sentences is not None:
            joint = "" if self.lexicon.tokeniser.segments else " "
            written = [joint.join(self._phrases.words(phrase)) for phrase in phrases]
            texts, own = normalize(self.sentences), self.model.embed(written)
        else:
            meanings = Meanings(self.pieces, self.forms)
            texts, own = meanings.of(self.forms), meanings.of(self._phrases.forms.select(phrases))
        mean = texts.mean(axis=0)
        return normalize(normalize(own) - mean), normalize(texts - mean)

    def _words_of(self, name: str) -> frozenset[int | str]:
        """So "flight delays" is the same name as "delayed flight"."""
        forms = self.lexicon.forms([name])
        words = (forms.vocabulary[form] for form in forms.tokens)
        return frozenset(self.lexicon.table.get(word, word) for word in words)
