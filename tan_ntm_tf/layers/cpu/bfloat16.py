"""Matrix products in bfloat16: rounded factors, sums in float32, and a rounded result."""

import sys
from functools import cache
from pathlib import Path

import tensorflow as tf


@cache
def has_bfloat16() -> bool:
    """Whether the processor has the instructions that TensorFlow uses for it."""
    return sys.platform == "linux" and "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def matmul(left: tf.Tensor, right: tf.Tensor, transpose_a: bool = False) -> tf.Tensor:
    """As `tf.matmul`, whose substitute for those instructions is hundreds of times slower."""
    if left.dtype != tf.bfloat16 or has_bfloat16():
        return tf.matmul(left, right, transpose_a=transpose_a)
    widened = (tf.cast(factor, tf.float32) for factor in (left, right))
    return tf.cast(tf.matmul(*widened, transpose_a=transpose_a), tf.bfloat16)
