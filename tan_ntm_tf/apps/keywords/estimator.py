"""`KeywordExtractor`: keywords from a document's own words, as a scikit-learn estimator."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from tan_ntm_tf.apps.base import Estimator, RandomState
from tan_ntm_tf.apps.checks import (
    PathLike,
    Texts,
    aligned,
    as_texts,
    require_aligned,
)
from tan_ntm_tf.apps.keywords.evaluation import score_keywords
from tan_ntm_tf.apps.keywords.material import read_material
from tan_ntm_tf.apps.keywords.settings import (
    EXTRACTOR_FOLDER,
    ContextName,
    ExtractorSettings,
    ExtractorSummary,
    Keyword,
    Wishes,
    WordSurprisal,
)
from tan_ntm_tf.apps.saved import Saved
from tan_ntm_tf.apps.tags import as_tag_lists
from tan_ntm_tf.devices import import_keras
from tan_ntm_tf.training.checkpoint import checkpointing

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keywords.extractor import Extractor


class KeywordExtractor(Estimator["Extractor"]):
    """Picks words and phrases out of documents. A short first line counts as the title.

    Args:
        language: a code such as "de" or "en", or "auto".
        context: the topic model behind `surprisal`: "lsa", "lda", "lda-mixture" or "tan-ntm".
        n_topics: of that model. None gives 20, or fewer for a small corpus.
        random_state: the same seed gives the same model on the same CPU.
        checkpoint_dir: a folder in which an interrupted fit of "tan-ntm" finds its last epoch.
        verbose: whether to show progress on standard error.
    """

    _format = EXTRACTOR_FOLDER
    _fitted: "Extractor"

    def __init__(
        self,
        *,
        language: str = "auto",
        context: ContextName = "lsa",
        n_topics: int | None = None,
        random_state: RandomState = 0,
        checkpoint_dir: PathLike | None = None,
        verbose: bool = False,
    ) -> None:
        self.language = language
        self.context = context
        self.n_topics = n_topics
        self.random_state = random_state
        self.checkpoint_dir = checkpoint_dir
        self.verbose = verbose

    def fit(self, X: Texts, y: Iterable[Any] | None = None) -> Self:
        """`y`, if any, has each document's keywords, as a list or a string such as "a; b"."""
        settings = ExtractorSettings(self.language, self.context, self.n_topics, self._seed())
        material = read_material(
            as_texts(X), None if y is None else as_tag_lists(aligned(y, X)), settings
        )

        import_keras()
        from tan_ntm_tf.apps.keywords.fit import fit

        with checkpointing(self.checkpoint_dir) as checkpoints:
            return self._adopt(fit(material, settings, checkpoints, self.verbose))

    def extract(self, X: Texts, top: int | None = None, **wishes: Any) -> list[list[Keyword]]:
        """The best first. Without `top`, the model chooses how many each document gets.

        `min_words`, `max_words` and `variety` are as for `find_keywords`.
        """
        return list(self._model.extract(as_texts(X), Wishes(top, **wishes)))

    def predict(self, X: Texts, top: int | None = None, **wishes: Any) -> list[list[str]]:
        return [[keyword.text for keyword in own] for own in self.extract(X, top, **wishes)]

    def surprisal(self, X: Texts) -> list[list[WordSurprisal]]:
        """Of every word of each document, in the text's order."""
        return list(self._model.surprisal(as_texts(X)))

    def score(self, X: Texts, y: Iterable[Any]) -> float:
        """The mean F1 against all gold keywords, over the documents that have any."""
        texts, gold = as_texts(X), as_tag_lists(aligned(y, X))
        require_aligned(texts, gold)
        reader = self._model.knowledge.reader
        return score_keywords(reader, self.predict(texts), gold, texts)["f1"]

    @classmethod
    def _from_saved(cls, saved: Saved[ExtractorSummary]) -> Self:
        import_keras()
        from tan_ntm_tf.apps.keywords.extractor import Extractor

        summary = saved.summary
        loaded = cls(
            language=summary.language,
            context=summary.context,
            n_topics=summary.topics,
            random_state=summary.seed,
        )
        return loaded._adopt(Extractor.load(saved))
