"""The documents' vectors: a sentence model's, the user's own, or the built-in ones alone."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.fitting import neighbours
from tan_ntm_tf.apps.topics.fitting.sample import Sample
from tan_ntm_tf.apps.topics.model.settings import BUILTIN, TopicSettings
from tan_ntm_tf.embeddings.model_files import ModelFiles
from tan_ntm_tf.embeddings.pieces import Vectors
from tan_ntm_tf.embeddings.sentences import SentenceModel, default_model
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text.languages import is_english, is_mixed, stop_words
from tan_ntm_tf.training.progress import counted

WORDY = 16  # tokens, in the median text


@dataclass(frozen=True, eq=False)
class DocumentVectors:
    """`sentences` has a row for each of the sample's pool. `source` is what the model records."""

    sentences: Vectors | None
    weights: neighbours.Weights
    source: str
    notes: Sequence[str] = ()
    model: SentenceModel | None = None  # for other texts, such as names


def document_vectors(
    sample: Sample, documents: int, settings: TopicSettings, verbose: bool
) -> DocumentVectors:
    """The sample was drawn from so many `documents`."""
    language, given = sample.lexicon.language, settings.embeddings
    in_english = is_english(sample.forms, language)
    builtin = neighbours.builtin_weights(sample.pool, in_english)
    if settings.is_builtin or settings.preset == "paper":
        return DocumentVectors(None, builtin, BUILTIN)

    weights = neighbours.ENGLISH if in_english else neighbours.OTHER_LANGUAGES
    if in_several := is_mixed(sample.forms, language):  # their words would part the languages
        weights = neighbours.SENTENCES_ALONE
    if settings.has_own_embeddings:
        own = read_own_embeddings(given, documents)[sample.rows[sample.pool.ids]]
        return DocumentVectors(own, weights, _without_path(given))
    texts = texts_to_embed(sample, in_english and not in_several)
    if given is not None:
        model = SentenceModel(ModelFiles.named(given))
        return DocumentVectors(
            _embedded(model, texts, verbose), weights, _without_path(given), (), model
        )

    found, note = default_model(in_english and not in_several)
    if not found:
        return DocumentVectors(None, builtin, BUILTIN, [note])
    return DocumentVectors(_embedded(found, texts, verbose), weights, found.name, (), found)


def read_own_embeddings(source: Any, documents: int) -> Vectors:
    is_named = isinstance(source, str | os.PathLike)
    name = str(source) if is_named else "embeddings"
    try:
        vectors = np.asarray(np.load(Path(source).expanduser()) if is_named else source, np.float32)
    except (OSError, ValueError, TypeError, EOFError) as error:
        raise InputError(
            f"Cannot read {name} as an array of numbers. Give one that numpy.save wrote, or the "
            "name or folder of a sentence model."
        ) from error
    if vectors.ndim != 2 or len(vectors) != documents or not vectors.shape[1]:
        raise InputError(
            f"{name} has the shape {vectors.shape}, and there are {documents:,} documents. Give a "
            "row for each, in their order, and for the empty ones too."
        )
    if not np.isfinite(vectors).all():
        raise InputError(f"{name} has numbers that are not finite. Give such a document zeros.")
    if documents > 1 and (vectors == vectors[0]).all():
        raise InputError(f"All rows of {name} are the same. Check how they were made.")
    return vectors


def texts_to_embed(sample: Sample, in_english: bool) -> list[str]:
    """English texts lose their function words and marks, which halves the time at no loss.

    Short ones stay whole, since "how" or "not" may be all that tells two requests apart.
    """
    forms = sample.pool_forms
    if not in_english or np.median(forms.lengths) < WORDY:
        return sample.pool_texts
    names, unwanted = np.array(forms.vocabulary, object), stop_words("en")
    is_kept = np.array([n[:1].isalnum() and not n.isdigit() and n not in unwanted for n in names])
    documents = map(forms.document, range(len(forms)))
    return [" ".join(names[ids[is_kept[ids]]]) for ids in documents]


def _embedded(model: SentenceModel, texts: Sequence[str], verbose: bool) -> Vectors:
    return model.embed(texts, partial(counted, verbose=verbose))


def _without_path(source: Any) -> str:
    """A saved model and its report are shared, and should not name their author's folders."""
    if not isinstance(source, str | os.PathLike):
        return "an array"
    path = Path(source).expanduser()
    return path.resolve().name if path.exists() else str(source)
