"""`KeyphraseGenerator`: tags for raw posts, as a scikit-learn estimator."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from tan_ntm_tf.apps.base import Estimator, RandomState
from tan_ntm_tf.apps.checks import PathLike, Texts, aligned, as_texts, require_whole
from tan_ntm_tf.apps.keyphrases.settings import (
    DEFAULT_ENCODER,
    MAX_TOP,
    TAGGER_FOLDER,
    TaggerSettings,
    TaggerSummary,
)
from tan_ntm_tf.apps.keyphrases.text import Keyphrase
from tan_ntm_tf.apps.saved import Saved
from tan_ntm_tf.apps.tags import as_tag_lists
from tan_ntm_tf.devices import import_keras
from tan_ntm_tf.takg.config import TopicEncoder
from tan_ntm_tf.training.checkpoint import checkpointing

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keyphrases.tagger import Tagger


class KeyphraseGenerator(Estimator["Tagger"]):
    """Learns from tagged posts to write tags, both ones that it has seen and words of the post.

    Args:
        topic_encoder: "gsm", "w-tan", "t-tan", or "none" for no topic model.
        epochs: None holds a tenth of the posts out, and stops when their loss no longer falls.
        random_state: the same seed gives the same model on the same CPU.
        checkpoint_dir: a folder in which an interrupted `fit` finds its last epoch.
        verbose: whether to show progress on standard error.
    """

    _format = TAGGER_FOLDER
    _fitted: "Tagger"

    def __init__(
        self,
        *,
        topic_encoder: TopicEncoder = DEFAULT_ENCODER,
        epochs: int | None = None,
        random_state: RandomState = 0,
        checkpoint_dir: PathLike | None = None,
        verbose: bool = False,
    ) -> None:
        self.topic_encoder = topic_encoder
        self.epochs = epochs
        self.random_state = random_state
        self.checkpoint_dir = checkpoint_dir
        self.verbose = verbose

    def fit(self, X: Texts, y: Iterable[Any]) -> Self:
        """`y` has each post's tags, as a list or as a string such as "python; pandas"."""
        settings = TaggerSettings(self.topic_encoder, self.epochs, self._seed())
        texts, tags = as_texts(X), as_tag_lists(aligned(y, X))

        import_keras()
        from tan_ntm_tf.apps.keyphrases.fit import fit

        with checkpointing(self.checkpoint_dir) as checkpoints:
            return self._adopt(fit(texts, tags, settings, checkpoints, self.verbose))

    def generate(self, X: Texts, top: int = 5) -> list[list[Keyphrase]]:
        """Up to `top` for each post, the best first. A post with no known word gets none."""
        require_whole("top", top, 1, MAX_TOP)
        return self._model.generate(as_texts(X), top, self.verbose)

    def predict(self, X: Texts, top: int = 5) -> list[list[str]]:
        return [[keyphrase.text for keyphrase in own] for own in self.generate(X, top)]

    def score(self, X: Texts, y: Iterable[Any]) -> float:
        """MAP@5, over the posts that have tags."""
        return self._model.score(as_texts(X), as_tag_lists(aligned(y, X)))["map@5"]

    @classmethod
    def _from_saved(cls, saved: Saved[TaggerSummary]) -> Self:
        import_keras()
        from tan_ntm_tf.apps.keyphrases.tagger import Tagger

        summary = saved.summary
        epochs = None if summary.held_out else summary.epochs
        loaded = cls(topic_encoder=summary.topic_encoder, epochs=epochs, random_state=summary.seed)
        return loaded._adopt(Tagger.load(saved))
