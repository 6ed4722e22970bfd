"""From documents, with or without their keywords, to an extractor."""

from dataclasses import replace

import numpy as np

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.keywords import neural_context
from tan_ntm_tf.apps.keywords.candidates import (
    Candidates,
    KnownKeywords,
    count_phrases,
    find_candidates,
)
from tan_ntm_tf.apps.keywords.collection import Collection
from tan_ntm_tf.apps.keywords.contexts import Context, Lda, Lsa
from tan_ntm_tf.apps.keywords.extractor import Extractor, Knowledge
from tan_ntm_tf.apps.keywords.material import Material
from tan_ntm_tf.apps.keywords.network import Rows, fixed_network, trained_network
from tan_ntm_tf.apps.keywords.settings import ExtractorSettings, ExtractorSummary, Wishes
from tan_ntm_tf.apps.keywords.text import Document, Reader
from tan_ntm_tf.errors import InputError, say
from tan_ntm_tf.metrics.keywords import scores
from tan_ntm_tf.text.privacy import as_corpus, is_original, shared_forms, without_contacts
from tan_ntm_tf.training.checkpoint import Checkpoints

FOLDS = 10
PLENTY = 1_000  # documents; among more, only a sample of the plainly wrong candidates is used


def fit(
    material: Material,
    settings: ExtractorSettings,
    checkpoints: Checkpoints,
    verbose: bool = False,
) -> Extractor:
    reader, documents, seed = material.reader, material.documents, int(settings.seed)
    public = [_without_contacts(document, reader) for document in documents]
    stems = as_corpus(document.stems for document in public)
    is_own = is_original(stems)
    collection = Collection.of(documents, shared_forms(stems, is_own, reader.language))
    if not collection.words and settings.context != "lsa":
        raise InputError("No two documents share a word, so they have no topics. Add more.")
    topics = settings.topics_for(len(documents))
    say(f"Finding {topics} topics by {settings.context.upper()}, and counting phrases", verbose)
    context: Context
    if settings.context == "tan-ntm":
        config = replace(neural_context.SMALL, topics=topics)
        context = neural_context.NeuralContext.fit(
            documents, collection, config, seed, checkpoints, verbose
        )
    elif settings.context == "lsa":
        context = Lsa.fit(collection.known(documents), topics, seed)
    else:
        lda = Lda.fit(collection.known(documents), topics, seed)
        context = lda if settings.context == "lda" else lda.as_mixture()
    phrases = count_phrases(public, np.split(is_own, stems.offsets[1:-1]))
    knowledge = Knowledge(reader, collection, phrases, context, KnownKeywords())
    summary = ExtractorSummary(
        len(documents), reader.language, settings.context, topics, seed, __version__
    )
    if not any(material.gold):
        return Extractor(knowledge, fixed_network(reader.language), summary)
    say(f"Learning from the keywords of {sum(map(bool, material.gold)):,} documents", verbose)
    return _learn_from_labels(material, knowledge, summary)


def _without_contacts(document: Document, reader: Reader) -> Document:
    text = without_contacts(document.source)
    return document if text == document.source else reader.read(text)


def _learn_from_labels(
    material: Material, knowledge: Knowledge, summary: ExtractorSummary
) -> Extractor:
    """Each tenth of the documents is described by the others' keywords, as new ones will be.

    The network trains on nine tenths, and the first tells it when to stop.
    """
    documents, gold = material.documents, material.gold
    random = np.random.default_rng(summary.seed)
    labelled = random.permutation([row for row, own in enumerate(gold) if own]).tolist()
    every = KnownKeywords(dict.fromkeys(set().union(*gold), 1))
    found = {
        row: find_candidates(documents[row], every).keys() & every.as_keyword.keys()
        for row in labelled
    }

    def taught_by(rows: list[int]) -> Knowledge:
        known = KnownKeywords.count([gold[row] for row in rows], [found[row] for row in rows])
        return replace(knowledge, known=known)

    folds = [labelled[fold::FOLDS] for fold in range(FOLDS)]
    others = [taught_by([r for f in folds if f is not fold for r in f]) for fold in folds]
    share = max(0.2, min(1, PLENTY / len(labelled)))
    held_out, *rest = (
        _examples(material, rows, own, share, random)
        for rows, own in zip(folds, others, strict=True)
    )
    features, labels, weights = map(np.concatenate, zip(*rest, strict=True))
    network = trained_network(summary.language, (features, labels, weights), held_out, summary.seed)

    trial = Extractor(others[0], network, summary).extract(
        (documents[row].source for row in folds[0]), Wishes()
    )
    keys = [material.reader.keys(keyword.text for keyword in own) for own in trial]
    summary = replace(
        summary,
        labelled=len(labelled),
        keywords=len(every.as_keyword),
        held_out=len(folds[0]),
        held_out_f1=scores(keys, [gold[row] for row in folds[0]])["f1"],
    )
    return Extractor(taught_by(labelled), network, summary)


def _examples(
    material: Material,
    rows: list[int],
    knowledge: Knowledge,
    share: float,
    random: np.random.Generator,
) -> Rows:
    """Of the candidates that are neither right nor known, `share` are kept and stand for all."""
    documents = [material.documents[row] for row in rows]
    kept: list[Candidates] = []
    labels, weights = [], []
    for row, document in zip(rows, documents, strict=True):
        candidates = find_candidates(document, knowledge.known)
        kept.append({})
        for key, draw in zip(candidates, random.random(len(candidates)), strict=True):
            is_right = key in material.gold[row]
            is_certain = is_right or key in knowledge.known.as_keyword
            if is_certain or draw < share:
                kept[-1][key] = candidates[key]
                labels.append(is_right)
                weights.append(1 if is_certain else 1 / share)
    features = np.concatenate(knowledge.features(documents, kept))
    return features, np.array(labels, np.float32), np.array(weights, np.float32)
