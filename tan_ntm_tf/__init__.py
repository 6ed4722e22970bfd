"""TAN-NTM: topic attention networks for neural topic modelling, in Keras."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tan_ntm_tf.errors import TanNtmError

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keyphrases.estimator import KeyphraseGenerator
    from tan_ntm_tf.apps.keywords.estimator import KeywordExtractor
    from tan_ntm_tf.apps.keywords.finder import find_keywords
    from tan_ntm_tf.apps.topics.estimator import TopicModel

__all__ = ["KeyphraseGenerator", "KeywordExtractor", "TanNtmError", "TopicModel", "find_keywords"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """scikit-learn takes a second to import, which `tan-ntm --help` should not wait for."""
    modules = {
        "TopicModel": "topics.estimator",
        "KeyphraseGenerator": "keyphrases.estimator",
        "KeywordExtractor": "keywords.estimator",
        "find_keywords": "keywords.finder",
    }
    if name in modules:
        return getattr(import_module(f"tan_ntm_tf.apps.{modules[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
