"""The two kinds of tagger: our ranker, and the paper's generator, which alone needs TensorFlow."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from tan_ntm_tf.apps.keyphrases.ranking.ranker import Ranker, Reason
from tan_ntm_tf.apps.keyphrases.settings import TaggerSettings, TaggerSummary
from tan_ntm_tf.apps.saved import Saved
from tan_ntm_tf.devices import import_keras
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.training.checkpoint import Checkpoints

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keyphrases.tagger import Tagger

AnyTagger: TypeAlias = "Ranker | Tagger"


def fit(
    texts: Sequence[str],
    tags: Sequence[Sequence[str]],
    settings: TaggerSettings,
    checkpoints: Checkpoints,
    verbose: bool,
) -> AnyTagger:
    if not settings.is_generator:
        from tan_ntm_tf.apps.keyphrases.ranking.fit import fit as fit_ranker

        return fit_ranker(texts, tags, settings, verbose)
    import_keras()
    from tan_ntm_tf.apps.keyphrases.fit import fit as fit_generator

    return fit_generator(texts, tags, settings, checkpoints, verbose)


def load(saved: Saved[TaggerSummary], start_keras: Callable[[], None] = import_keras) -> AnyTagger:
    if saved.summary.preset != "paper":
        return Ranker.load(saved)
    start_keras()
    from tan_ntm_tf.apps.keyphrases.tagger import Tagger

    return Tagger.load(saved)


def explain(
    tagger: AnyTagger, texts: Sequence[str], top: int | None, threshold: float | None, verbose: bool
) -> list[list[Reason]]:
    if not isinstance(tagger, Ranker):
        raise InputError("The paper's generator cannot explain its tags. Fit the default tagger.")
    return tagger.explain(texts, top, threshold, verbose)
