"""The stages of a fit: words, vectors, groups, attention and the fit score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tan_ntm_tf.apps.topics.fitting.attention_training import train_attention
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.document_vectors import DocumentVectors, document_vectors
from tan_ntm_tf.apps.topics.fitting.fit_score import calibrate
from tan_ntm_tf.apps.topics.fitting.groups import Grouping
from tan_ntm_tf.apps.topics.fitting.mention_training import MentionTeacher
from tan_ntm_tf.apps.topics.fitting.neighbours import find_neighbours
from tan_ntm_tf.apps.topics.fitting.sample import Sample, take_sample
from tan_ntm_tf.apps.topics.fitting.starting_groups import Start, Starter
from tan_ntm_tf.apps.topics.model.mention_table import MentionTable
from tan_ntm_tf.apps.topics.model.network import Network
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.runner import NetworkRunner
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.devices import import_keras
from tan_ntm_tf.embeddings.pieces import Meanings, Vectors
from tan_ntm_tf.errors import say
from tan_ntm_tf.training.checkpoint import Checkpoints


@dataclass(frozen=True, eq=False)
class Prepared:
    """All that does not depend on the topics, so that a sweep finds it once."""

    sample: Sample
    vectors: DocumentVectors
    grouping: Grouping


@dataclass(frozen=True, eq=False)
class Learned:
    """Column k of everything here is the network's topic k, in no order yet."""

    runner: NetworkRunner
    start: Start
    output: NetworkOutput  # for the sample
    centres: Vectors  # each topic's mean document
    facts: dict[str, Any]  # fields of the summary


def prepare(texts: Sequence[str], settings: TopicSettings, verbose: bool, known: Known) -> Prepared:
    say(f"Finding the words of {len(texts):,} documents", verbose)
    sample = take_sample(texts, settings, known)
    say("Finding groups of similar documents", verbose)
    vectors = document_vectors(sample, len(texts), settings, verbose)
    return Prepared(sample, vectors, grouping_of(sample, vectors, settings))


def grouping_of(sample: Sample, vectors: DocumentVectors, settings: TopicSettings) -> Grouping:
    pieces = Meanings(sample.pieces, sample.pool_forms).of(sample.pool_forms)
    topics = settings.n_topics or 0
    found = find_neighbours(sample.pool, pieces, vectors.sentences, vectors.weights, topics)
    return Grouping(found, settings.seed)


def learn(
    prepared: Prepared,
    settings: TopicSettings,
    checkpoints: Checkpoints,
    verbose: bool,
    known: Known,
) -> Learned:
    sample, grouping = prepared.sample, prepared.grouping
    teacher = MentionTeacher(sample, prepared.vectors, grouping, known)
    start = Starter(grouping, sample, settings.n_topics).start(known, teacher.pool_chances())
    groups, count = start.groups, start.count

    say(f"Learning {count} topics, with the preset {settings.preset}", verbose)
    if settings.preset == "paper":  # which takes only their number from the groups
        import_keras()
        from tan_ntm_tf.apps.topics.fitting.paper_training import train_paper_model

        trained = train_paper_model(sample.corpus, count, settings, checkpoints, verbose)
        groups = trained.network.proportions(sample.pool).argmax(axis=1)
        table = None
    else:
        named = teacher.named if known.often_has_several or sample.is_in_clauses else None
        trained = train_attention(sample, grouping.proportions(groups, count), settings, named)
        table = teacher.table(trained.network, [*start.given])

    runner, output = _with_fit_score(trained.network, table, sample)
    facts = {
        "vectors": trained.vectors,
        "epochs": trained.epochs,
        "converged": trained.converged,
        "embeddings": None if settings.preset == "paper" else prepared.vectors.source,
        "in_clauses": sample.is_in_clauses,
        "shared_lines": sample.shared_lines,
        "separation": round(grouping.separation(start.groups), 4),
    }
    return Learned(runner, start, output, grouping.means(groups, count), facts)


def _with_fit_score(
    network: Network, table: MentionTable | None, sample: Sample
) -> tuple[NetworkRunner, NetworkOutput]:
    lexicon, (passages, forms) = sample.lexicon, sample.untrimmed()
    read = lexicon.encode_forms(forms).without_empty()
    tops = network.proportions(read).argmax(axis=1)
    scorer = calibrate(sample.pieces, lexicon, forms.select(read.ids), tops)
    runner = NetworkRunner(lexicon, network, scorer, table)
    return runner, NetworkOutput(passages, *runner.find_in_forms(forms))
