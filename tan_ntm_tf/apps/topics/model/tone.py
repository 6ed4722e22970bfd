"""Whether a clause is praise, a complaint or neither.

A ridge regression learns that from a few hundred examples, by a sentence model's vectors. The
examples are English, and the multilingual model carries them over to its other languages.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from tan_ntm_tf.apps.topics.model.quotes import Quote
from tan_ntm_tf.apps.topics.model.summary import TopicSummary
from tan_ntm_tf.embeddings.model_files import MULTILINGUAL, PARAPHRASE, MissingFileError, ModelFiles
from tan_ntm_tf.embeddings.pieces import Vectors
from tan_ntm_tf.embeddings.sentences import SentenceModel
from tan_ntm_tf.errors import TanNtmError

TONES = ("praise", "complaint", "neither")
MODELS = {"english": PARAPHRASE, "multilingual": MULTILINGUAL}
# Those that the multilingual model was taught, of the ones that text/languages.py can tell.
_LANGUAGES = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ko ku lt lv mr ms nl no "
    "pl pt ro ru sk sl sv th tr uk ur vi zh"
)
LANGUAGES = frozenset(_LANGUAGES.split())

PENALTY = 10.0
NEITHER = -0.15  # added to its score, since a clause that is quoted more often has a tone than not
CLEAR, CONTEXT = 0.15, 0.5  # a smaller lead is judged again, with this share for its surroundings


class NoToneError(Exception):
    """Its message says why, as in "the language is not known"."""


class ToneJudge:
    def __init__(self, model: SentenceModel) -> None:
        self._model = model
        examples = _examples()
        vectors = self._vectors([clause for tone in TONES for clause in examples[tone]])
        targets = np.repeat(np.eye(len(TONES)), [len(examples[tone]) for tone in TONES], axis=0)
        self._mean = vectors.mean(axis=0)
        vectors -= self._mean
        squares = vectors.T @ vectors + PENALTY * np.eye(vectors.shape[1])
        self._weights = np.linalg.solve(squares, vectors.T @ targets)

    def tones(self, quotes: Sequence[Quote]) -> list[str]:
        """A clause such as "and the beds" takes its tone from its surroundings."""
        if not quotes:
            return []
        scores = self._scores([quote.clause for quote in quotes])
        second, best = np.sort(scores, axis=1).T[1:]
        if len(rows := np.flatnonzero(best - second < CLEAR)):
            around = self._scores([quotes[row].surroundings for row in rows.tolist()])
            scores[rows] = (1 - CONTEXT) * scores[rows] + CONTEXT * around
        return [TONES[tone] for tone in scores.argmax(axis=1)]

    def _scores(self, texts: Sequence[str]) -> Vectors:
        return np.asarray((self._vectors(texts) - self._mean) @ self._weights + [0, 0, NEITHER])

    def _vectors(self, texts: Sequence[str]) -> Vectors:
        vectors = self._model.embed(texts)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def tone_judge(summary: TopicSummary, is_wanted: bool | None = None) -> ToneJudge:
    """For a model's texts. None `is_wanted` follows the fit. It may raise a `NoToneError`."""
    if not summary.tone_model:
        raise NoToneError(f"we cannot judge it in these texts' language ({summary.language})")
    if (summary.tone if is_wanted is None else is_wanted) is False:
        raise NoToneError("it is turned off. Fit with --tone for it (in Python, tone=True)")
    model = MODELS[summary.tone_model]
    try:
        return _judge(model)
    except TanNtmError as error:
        cause = "downloaded" if isinstance(error, MissingFileError) else "run"
        raise NoToneError(f"the sentence model {model.name} could not be {cause}") from error


def judge_or_note(
    summary: TopicSummary, is_wanted: bool | None = None
) -> tuple[ToneJudge | None, str]:
    """Where there is none, the note says why. It is empty if the caller wants none."""
    try:
        return (None if is_wanted is False else tone_judge(summary, is_wanted)), ""
    except NoToneError as error:
        return None, f"Tone is left blank, because {error}."


@cache
def _judge(model: ModelFiles) -> ToneJudge:
    return ToneJudge(SentenceModel(model))


def _examples() -> dict[str, list[str]]:
    text = (files("tan_ntm_tf.text") / "tone_examples.txt").read_text("utf-8")
    lists = re.findall(r"^\[(\w+)\]\n((?:.+\n)+)", text, re.MULTILINE)
    return {tone: re.split(r" \| |\n", clauses.strip()) for tone, clauses in lists}
