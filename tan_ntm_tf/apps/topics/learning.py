"""From a sample of the texts to their words, their groups, a trained network and its gauge."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np

from tan_ntm_tf.apps.checks import most_topics
from tan_ntm_tf.apps.saved import archive
from tan_ntm_tf.apps.topics.calibration import calibrate
from tan_ntm_tf.apps.topics.codebook import Known
from tan_ntm_tf.apps.topics.embeddings import document_vectors
from tan_ntm_tf.apps.topics.network import open_network, proportions
from tan_ntm_tf.apps.topics.reading import Scan
from tan_ntm_tf.apps.topics.scanner import CHUNK_DOCUMENTS, Scanner
from tan_ntm_tf.apps.topics.settings import TopicSettings
from tan_ntm_tf.apps.topics.steering import Start, Starter
from tan_ntm_tf.config import TanNtmConfig, TanPlusConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.corpus.vectors import WordVectors, learn_vectors, read_vectors
from tan_ntm_tf.errors import say
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.plus.groups import Grouping, Guide
from tan_ntm_tf.plus.learner import PlusLearner, word_vectors
from tan_ntm_tf.plus.neighbours import Neighbours, meaning_weight
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.languages import foreign_stop_words, language_code
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.meaning import Meanings, Pieces, Vectors, wordllama
from tan_ntm_tf.text.passages import Passages, passage_pattern
from tan_ntm_tf.text.pretrained import WordStates
from tan_ntm_tf.text.privacy import without_contacts
from tan_ntm_tf.text.vocabulary import learn_lexicon
from tan_ntm_tf.training.checkpoint import Checkpoints
from tan_ntm_tf.training.converging import ConvergingLearner, paper_schedule, schedule
from tan_ntm_tf.training.neural import seeded, train
from tan_ntm_tf.training.progress import Progress

EMBEDDINGS_WEIGHT = 0.7


@dataclass(frozen=True, eq=False)
class Learned:
    """Column k of everything here is the network's topic k, in no order yet."""

    model: TanNtm
    scanner: Scanner
    start: Start
    sample: Corpus  # as `transform` reads it
    scan: Scan | None  # of all the texts, if they are so few that the gauge has read them all
    centres: Vectors  # each topic's mean document
    facts: dict[str, Any]  # fields of the summary


def learn(
    texts: Sequence[str],
    settings: TopicSettings,
    checkpoints: Checkpoints,
    verbose: bool,
    known: Known,
) -> Learned:
    language = language_code(settings.language)
    say(f"Finding the words of {len(texts):,} documents", verbose)
    pattern = passage_pattern(texts) if settings.may_divide_documents else ""
    labels = np.array(known.label_numbers(len(texts)), np.int64)
    rows = sample_rows(len(texts), settings.sample, np.flatnonzero(labels >= 0))
    sample = [texts[row] for row in rows]
    own_texts, shared_lines = without_boilerplate(sample)
    own_texts = [*map(without_contacts, own_texts)]
    chosen = [*settings.synonyms, *zip(settings.keep_words)]
    lexicon, own_forms = learn_lexicon(own_texts, language, settings.stop_words, pattern, chosen)
    corpus = lexicon.encode_forms(own_forms).without_empty()
    least = settings.n_topics or max(2, len(known.names))
    most = most_topics(len(corpus), len(lexicon.words), least, len(own_forms))
    pieces = wordllama().with_characters_of(own_forms)
    vectors_path = Path(settings.vectors).expanduser() if settings.vectors else None
    some = sample_rows(len(corpus), settings.sample)  # of the passages
    vectors = starting_vectors(corpus.select(some), vectors_path, pieces, settings.preset)

    say("Finding groups of like documents", verbose)
    own = Passages.of(own_texts if pattern else sample, pattern)
    labels, given = labels[rows][own.owners[corpus.ids]], None
    if settings.has_sentence_model:
        given = document_vectors(settings.embeddings, own.texts, verbose)
    elif settings.embeddings is not None:
        given = document_vectors(settings.embeddings, texts, verbose)[rows]
    meanings, weight = _meanings(given, own_forms, corpus, lexicon, pieces)
    coded = np.flatnonzero(labels >= 0)
    neighbours = Neighbours(corpus, meanings, weight, settings.n_topics or 0, coded)
    grouping, pool = Grouping(neighbours, settings.seed), corpus.ids[neighbours.pool]
    pooled = [own.texts[row] for row in pool], own_forms.select(pool), labels[neighbours.pool]
    start = Starter(grouping, *pooled, lexicon, pieces, settings.n_topics, most).start(known)

    say(f"Preparing {start.count} topics, with the preset {settings.preset}", verbose)
    learner = make_learner(Guide(neighbours, start.groups, start.count), vectors, settings)
    # Learned vectors follow from the corpus, but their last bits depend on the number of threads.
    run = (
        corpus.checksum(),
        start.groups.tolist(),
        vectors_path and vectors.checksum(),
        learner.model.config,
        learner.config,
        settings.seed,
        settings.pretrained_model,
    )
    epochs = None if learner.config.tolerance else learner.epochs
    with Progress(f"Training {start.count} topics", epochs, verbose) as progress:
        train(learner, checkpoints.for_run(run), progress)
    with seeded(settings.seed):
        trained = cast(TanNtm, learner.model).fresh_copy()

    passages, forms = own, own_forms
    if own_texts != sample:  # `transform` reads all of a text
        passages = Passages.of(sample, pattern)
        forms = lexicon.forms(passages.texts)
    read, network = lexicon.encode_forms(forms), open_network(archive(trained))
    worded = np.flatnonzero(read.lengths)
    if len(sample) == len(texts) and len(read) <= CHUNK_DOCUMENTS:
        shares = proportions(network, read)
        gauge = calibrate(pieces, lexicon, forms.select(worded), shares[worded].argmax(axis=1))
        scan = Scan(passages, read, shares, gauge.scores(forms, read.lengths))
    else:
        typical = worded[sample_rows(len(worded), CHUNK_DOCUMENTS)]
        tops = proportions(network, read.select(typical)).argmax(axis=1)
        gauge, scan = calibrate(pieces, lexicon, forms.select(typical), tops), None

    groups = start.groups
    if settings.preset == "paper":  # which ignores them
        groups = proportions(network, read.select(pool)).argmax(axis=1)
    facts = {
        "sampled": len(sample) if len(sample) < len(texts) else 0,
        "vectors": vectors.name + f", for {vectors.words_covered:,} words" * bool(vectors_path),
        "epochs": len(learner.losses),
        "converged": learner.converged,
        "shared_lines": shared_lines,
        "separation": round(grouping.separation(start.groups), 4),
    }
    centres = grouping.means(groups, start.count)
    return Learned(trained, Scanner(lexicon, network, gauge), start, read, scan, centres, facts)


def _meanings(
    given: Vectors | None, forms: Corpus, corpus: Corpus, lexicon: Lexicon, pieces: Pieces
) -> tuple[Meanings | Vectors, float]:
    """Of the corpus's documents, and their weight against the words."""
    if given is None:
        return Meanings(pieces, forms.select(corpus.ids)), meaning_weight(corpus, lexicon.language)
    is_mixed = bool(foreign_stop_words(forms, lexicon.language))  # words would part the languages
    return given[corpus.ids], 1 if is_mixed else EMBEDDINGS_WEIGHT


def starting_vectors(
    corpus: Corpus, path: Path | None, pieces: Pieces, preset: str = "tan-plus"
) -> WordVectors:
    if path is None and preset == "paper":
        return learn_vectors(corpus, TanNtmConfig.embedding_width)
    if path is None:
        return word_vectors(corpus, pieces)
    # Files have no phrases, so a phrase gets the mean of its first and last word.
    ends = [word.split()[end] for end in (0, -1) for word in corpus.vocabulary]
    found = read_vectors(path, ends)
    return WordVectors(found.name, found.matrix.reshape(2, -1, found.width).mean(axis=0))


def make_learner(guide: Guide, vectors: WordVectors, settings: TopicSettings) -> ConvergingLearner:
    """The paper's model takes only the documents and the number of topics from the guide."""
    corpus, topics = guide.neighbours.corpus, guide.members.shape[1]
    documents, epochs, seed = len(corpus), settings.epochs, settings.seed
    if settings.preset == "paper":
        config = TanNtmConfig(topics=topics, embedding_width=vectors.width)
        with seeded(seed):
            network = TanNtm(len(corpus.vocabulary), config, vectors.matrix)
        return ConvergingLearner(network, corpus, paper_schedule(documents, epochs), seed)
    ours = TanPlusConfig(topics=topics, encoder=settings.encoder)
    model = settings.pretrained_model
    frozen = WordStates.find(model, corpus.vocabulary) if model else None
    return PlusLearner(guide, vectors, ours, schedule(documents, epochs), seed, frozen)
