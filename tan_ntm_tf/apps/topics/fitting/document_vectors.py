"""The documents' vectors that a user brings, or asks a sentence model for."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.model.settings import is_sentence_model
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text.meaning import Vectors
from tan_ntm_tf.text.sentences import sentence_encoder
from tan_ntm_tf.training.progress import counted


def document_vectors(source: Any, texts: Sequence[str], verbose: bool) -> Vectors:
    if is_sentence_model(source):
        return np.array([*counted(map(sentence_encoder(source), texts), len(texts), verbose)])
    is_named = isinstance(source, str | os.PathLike)
    name = str(source) if is_named else "embeddings"
    try:
        vectors = np.asarray(np.load(Path(source).expanduser()) if is_named else source, np.float32)
    except (OSError, ValueError, TypeError, EOFError) as error:
        raise InputError(
            f"Cannot read {name} as an array of numbers. Give one that numpy.save wrote, or the "
            "name or folder of a sentence model."
        ) from error
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.shape[1]:
        raise InputError(
            f"{name} has the shape {vectors.shape}, and there are {len(texts):,} documents. Give a "
            "row for each, in their order, and for the empty ones too."
        )
    if not np.isfinite(vectors).all():
        raise InputError(f"{name} has numbers that are not finite. Give such a document zeros.")
    return vectors
