"""The stages of a fit: words, vectors, groups, the network and the fit score."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tan_ntm_tf.apps.saved import archive
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.document_vectors import document_vectors
from tan_ntm_tf.apps.topics.fitting.fit_score import calibrate
from tan_ntm_tf.apps.topics.fitting.sample import Sample, take_sample
from tan_ntm_tf.apps.topics.fitting.starting_groups import Start, Starter
from tan_ntm_tf.apps.topics.fitting.training import make_learner, starting_vectors, train_network
from tan_ntm_tf.apps.topics.model.network import Network, open_network, proportions
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.runner import CHUNK_DOCUMENTS, NetworkRunner
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.corpus.vectors import WordVectors
from tan_ntm_tf.errors import say
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.plus.groups import Grouping, Guide
from tan_ntm_tf.plus.neighbours import Neighbours, meaning_weight
from tan_ntm_tf.text.languages import foreign_stop_words
from tan_ntm_tf.text.meaning import Meanings, Vectors
from tan_ntm_tf.training.checkpoint import Checkpoints

EMBEDDINGS_WEIGHT = 0.7


@dataclass(frozen=True, eq=False)
class Learned:
    """Column k of everything here is the network's topic k, in no order yet."""

    model: TanNtm
    runner: NetworkRunner
    start: Start
    sample: Corpus  # as `transform` reads it
    output: NetworkOutput | None  # for all the texts, if they are few enough to be read already
    centres: Vectors  # each topic's mean document
    facts: dict[str, Any]  # fields of the summary


def learn(
    texts: Sequence[str],
    settings: TopicSettings,
    checkpoints: Checkpoints,
    verbose: bool,
    known: Known,
) -> Learned:
    say(f"Finding the words of {len(texts):,} documents", verbose)
    sample = take_sample(texts, settings, known)
    vectors = _word_vectors(sample, settings)

    say("Finding groups of like documents", verbose)
    neighbours = _neighbours(sample, texts, settings, verbose)
    grouping, pool = Grouping(neighbours, settings.seed), sample.corpus.ids[neighbours.pool]
    start = Starter(
        grouping,
        texts=[sample.passages.texts[row] for row in pool],
        forms=sample.forms.select(pool),
        labels=sample.labels[neighbours.pool],
        lexicon=sample.lexicon,
        pieces=sample.pieces,
        wanted=settings.n_topics,
        most=sample.most_topics,
    ).start(known)

    say(f"Preparing {start.count} topics, with the preset {settings.preset}", verbose)
    learner = make_learner(Guide(neighbours, start.groups, start.count), vectors, settings)
    trained = train_network(learner, start, sample.corpus, vectors, settings, checkpoints, verbose)
    is_all = len(sample.texts) == len(texts)
    runner, read, output = _with_fit_score(open_network(archive(trained)), sample, is_all)

    groups = start.groups
    if settings.preset == "paper":  # which ignores them
        groups = proportions(runner.network, read.select(pool)).argmax(axis=1)
    facts = {
        "sampled": 0 if is_all else len(sample.texts),
        "vectors": vectors.name + f", for {vectors.words_covered:,} words" * bool(settings.vectors),
        "epochs": len(learner.losses),
        "converged": learner.converged,
        "shared_lines": sample.shared_lines,
        "separation": round(grouping.separation(start.groups), 4),
    }
    return Learned(trained, runner, start, read, output, grouping.means(groups, start.count), facts)


def _word_vectors(sample: Sample, settings: TopicSettings) -> WordVectors:
    path = Path(settings.vectors).expanduser() if settings.vectors else None
    some = sample_rows(len(sample.corpus), settings.sample)  # of the passages
    return starting_vectors(sample.corpus.select(some), path, sample.pieces, settings.preset)


def _neighbours(
    sample: Sample, texts: Sequence[str], settings: TopicSettings, verbose: bool
) -> Neighbours:
    """By the passages' meanings and words. A user's own vectors are for all the `texts`."""
    corpus, language = sample.corpus, sample.lexicon.language
    meanings: Meanings | Vectors
    if settings.embeddings is None:
        meanings = Meanings(sample.pieces, sample.forms.select(corpus.ids))
        weight = meaning_weight(corpus, language)
    else:
        if settings.has_sentence_model:
            given = document_vectors(settings.embeddings, sample.passages.texts, verbose)
        else:
            given = document_vectors(settings.embeddings, texts, verbose)[sample.rows]
        is_mixed = foreign_stop_words(sample.forms, language)  # words would part the languages
        meanings, weight = given[corpus.ids], 1 if is_mixed else EMBEDDINGS_WEIGHT
    coded = np.flatnonzero(sample.labels >= 0)
    return Neighbours(corpus, meanings, weight, settings.n_topics or 0, coded)


def _with_fit_score(
    network: Network, sample: Sample, is_all: bool
) -> tuple[NetworkRunner, Corpus, NetworkOutput | None]:
    """Also gives the sample's known words, and the output for all the texts if it read them all."""
    lexicon, (passages, forms) = sample.lexicon, sample.untrimmed()
    read = lexicon.encode_forms(forms)
    worded, output = np.flatnonzero(read.lengths), None
    if is_all and len(read) <= CHUNK_DOCUMENTS:
        shares = proportions(network, read)
        tops = shares[worded].argmax(axis=1)
        scorer = calibrate(sample.pieces, lexicon, forms.select(worded), tops)
        output = NetworkOutput(passages, read, shares, scorer.scores(forms, read.lengths))
    else:
        typical = worded[sample_rows(len(worded), CHUNK_DOCUMENTS)]
        tops = proportions(network, read.select(typical)).argmax(axis=1)
        scorer = calibrate(sample.pieces, lexicon, forms.select(typical), tops)
    return NetworkRunner(lexicon, network, scorer), read, output
