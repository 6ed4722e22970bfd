"""`KeyphraseGenerator`: tags for raw posts, as a scikit-learn estimator."""

import warnings
from collections.abc import Iterable
from typing import Any, Self

from tan_ntm_tf.apps.base import Estimator, RandomState
from tan_ntm_tf.apps.checks import PathLike, Texts, aligned, as_texts
from tan_ntm_tf.apps.keyphrases import kinds
from tan_ntm_tf.apps.keyphrases.ranking.ranker import Reason
from tan_ntm_tf.apps.keyphrases.settings import (
    BUILTIN,
    TAGGER_FOLDER,
    Embeddings,
    Preset,
    TaggerSettings,
    TaggerSummary,
    require_limits,
)
from tan_ntm_tf.apps.keyphrases.text import Keyphrase
from tan_ntm_tf.apps.saved import Saved
from tan_ntm_tf.apps.tags import as_tag_lists
from tan_ntm_tf.takg.config import TopicEncoder
from tan_ntm_tf.training.checkpoint import checkpointing


class KeyphraseGenerator(Estimator["kinds.AnyTagger"]):
    """Learns from tagged posts which of their tags a new post should get.

    Args:
        preset: "tan-plus", our ranker; or "paper", the paper's generator, which is far slower.
        embeddings: None downloads a sentence model, once, and "builtin" downloads nothing.
        topic_encoder: "gsm", "w-tan", "t-tan" or "none". Giving one chooses the generator.
        epochs: of the generator, which giving them chooses. None stops when it no longer improves.
        random_state: the same seed gives the same model on the same CPU.
        checkpoint_dir: a folder in which an interrupted `fit` of the generator finds its place.
        verbose: whether to show progress on standard error.
    """

    _format = TAGGER_FOLDER
    _fitted: "kinds.AnyTagger"

    def __init__(
        self,
        *,
        preset: Preset = "tan-plus",
        embeddings: Embeddings | None = None,
        topic_encoder: TopicEncoder | None = None,
        epochs: int | None = None,
        random_state: RandomState = 0,
        checkpoint_dir: PathLike | None = None,
        verbose: bool = False,
    ) -> None:
        self.preset = preset
        self.embeddings = embeddings
        self.topic_encoder = topic_encoder
        self.epochs = epochs
        self.random_state = random_state
        self.checkpoint_dir = checkpoint_dir
        self.verbose = verbose

    def fit(self, X: Texts, y: Iterable[Any]) -> Self:
        """`y` has each post's tags, as a list or as a string such as "python; pandas"."""
        settings = TaggerSettings(
            self.topic_encoder, self.epochs, self._seed(), self.preset, self.embeddings
        )
        texts, tags = as_texts(X), as_tag_lists(aligned(y, X))
        with checkpointing(self.checkpoint_dir) as checkpoints:
            self._adopt(kinds.fit(texts, tags, settings, checkpoints, self.verbose))
        for note in self._model.summary.notes:
            warnings.warn(note, stacklevel=2)
        return self

    def generate(
        self, X: Texts, top: int | None = None, *, threshold: float | None = None
    ) -> list[list[Keyphrase]]:
        """Each post's likely tags, the best first. `top` gives so many, however unlikely.

        A post with no known word gets none.
        """
        require_limits(top, threshold)
        return self._model.generate(as_texts(X), top, threshold, self.verbose)

    def predict(
        self, X: Texts, top: int | None = None, *, threshold: float | None = None
    ) -> list[list[str]]:
        found = self.generate(X, top, threshold=threshold)
        return [[keyphrase.text for keyphrase in own] for own in found]

    def explain(
        self, X: Texts, top: int | None = None, *, threshold: float | None = None
    ) -> list[list[Reason]]:
        """As `generate`, with each tag's `words`, and similar training `rows`, counted from 1."""
        require_limits(top, threshold)
        return kinds.explain(self._model, as_texts(X), top, threshold, self.verbose)

    def score(self, X: Texts, y: Iterable[Any]) -> float:
        """MAP@5, over the posts that have tags."""
        from tan_ntm_tf.apps.keyphrases.scoring import score  # NLTK is slow to import

        return score(self._model, as_texts(X), as_tag_lists(aligned(y, X)))["map@5"]

    @classmethod
    def _from_saved(cls, saved: Saved[TaggerSummary]) -> Self:
        summary = saved.summary
        loaded = cls(random_state=summary.seed)
        if summary.preset == "paper":
            epochs = None if summary.held_out else summary.epochs
            loaded.set_params(topic_encoder=summary.topic_encoder, epochs=epochs)
        elif summary.embeddings == BUILTIN:
            loaded.set_params(embeddings=BUILTIN)
        return loaded._adopt(kinds.load(saved))
