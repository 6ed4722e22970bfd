"""A reward for topics whose top words go together and are their own."""

from keras import ops

from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.recipe.word_pairs import WordPairs

TOP, CANDIDATES = 10, 15


class CoherenceReward:
    """Of the topics' word weights, (K, V). Its gradient on a candidate word is that word's gain."""

    def __init__(self, pairs: WordPairs, sharing_penalty: float) -> None:
        self.slots = ops.convert_to_tensor(pairs.slots)
        self.table = ops.convert_to_tensor(pairs.table.ravel())
        self.width = len(pairs.table)
        self.sharing_penalty = sharing_penalty

    def __call__(self, weights: Tensor) -> Tensor:
        words = weights.shape[1] - 1  # without padding
        count, top = min(CANDIDATES, words), min(TOP, words)
        values, columns = ops.top_k(weights[:, 1:], count)  # (K, C), the largest first

        # A candidate's fit is its mean NPMI with the other words of the top ten.
        slots = ops.take(self.slots, columns + 1)
        npmi = ops.take(self.table, slots[:, :, None] * self.width + slots[:, None, :top])
        fit = ops.sum(npmi, axis=-1) / ops.where(ops.arange(count) < top, top - 1.0, float(top))

        # Of the topics that list a word, the one that it fits best keeps it.
        listed = ops.reshape(fit[:, :top], (-1,)), ops.reshape(columns[:, :top], (-1,))
        is_taken = ops.take(ops.segment_max(*listed, num_segments=words), columns) > fit
        gains = fit - self.sharing_penalty * ops.cast(is_taken, fit.dtype)
        gains -= ops.mean(gains, axis=-1, keepdims=True)  # so that it reorders, and lifts no topic
        return ops.sum(ops.stop_gradient(gains) * values)
