"""How well either kind of tagger does on posts whose tags are known."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tan_ntm_tf.apps.checks import require_aligned
from tan_ntm_tf.apps.keyphrases.text import tag_phrase
from tan_ntm_tf.metrics.keyphrases import judge, scores

if TYPE_CHECKING:
    from tan_ntm_tf.apps.keyphrases.kinds import AnyTagger


def score(
    tagger: "AnyTagger", texts: Sequence[str], tags: Sequence[Sequence[str]], verbose: bool = False
) -> dict[str, float]:
    """Over the posts that have tags."""
    require_aligned(texts, tags)
    pairs = zip(tagger.generate(texts, 10, None, verbose), tags, strict=True)
    phrase = partial(tag_phrase, tokeniser=tagger.tokeniser)
    return scores(
        [judge([phrase(k.text) for k in own], map(phrase, gold)) for own, gold in pairs if gold]
    )
