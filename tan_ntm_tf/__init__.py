"""TAN-NTM: topic attention networks for neural topic modelling, in Keras."""

from typing import TYPE_CHECKING, Any

from tan_ntm_tf.errors import TanNtmError

if TYPE_CHECKING:
    from tan_ntm_tf.estimator import TopicModel

__all__ = ["TanNtmError", "TopicModel"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """scikit-learn takes a second to import, which `tan-ntm --help` should not wait for."""
    if name == "TopicModel":
        from tan_ntm_tf.estimator import TopicModel

        return TopicModel
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
