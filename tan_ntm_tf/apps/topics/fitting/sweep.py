"""Several numbers of topics side by side, and their picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.document_vectors import read_own_embeddings
from tan_ntm_tf.apps.topics.fitting.stages import learn, prepare
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.errors import InputError, warn
from tan_ntm_tf.metrics import Coherence, diversity, top_words
from tan_ntm_tf.training.checkpoint import Checkpoints

HELD_OUT = 0.2

PANELS = {"separation": "Separation", "npmi": "Held-out NPMI", "diversity": "Diversity"}
BLUE, AMBER = "#2563a8", "#ffb81c"


@dataclass(frozen=True)
class Trial:
    topics: int
    separation: float
    npmi: float
    diversity: float


def split_texts(texts: Sequence[str], seed: int) -> tuple[list[str], list[str]]:
    """Those to train on, and those held out. Copies of a text stay on one side."""
    distinct = [text for text in dict.fromkeys(texts) if text.strip()]
    order = np.random.default_rng(seed).permutation(len(distinct))
    held_out = {distinct[n] for n in order[: round(HELD_OUT * len(distinct))]}
    return [t for t in texts if t not in held_out], [t for t in texts if t in held_out]


def try_counts(
    texts: Sequence[str], counts: Sequence[int], settings: TopicSettings
) -> Iterator[Trial]:
    training, held_out = split_texts(texts, settings.seed)
    if settings.has_own_embeddings:
        rows = {text: row for row, text in enumerate(texts)}
        vectors = read_own_embeddings(settings.embeddings, len(texts))
        settings = replace(settings, embeddings=vectors[[rows[text] for text in training]])
    try:
        prepared = prepare(training, replace(settings, n_topics=max(counts)), True, Known())
    except InputError as error:
        raise InputError(f"{error} (A sweep holds a fifth of the documents out.)") from error
    for note in prepared.vectors.notes:
        warn(note)
    lexicon = prepared.sample.lexicon
    scorer = Coherence(lexicon.encode(held_out).without_empty())
    for count in counts:
        learned = learn(prepared, replace(settings, n_topics=count), Checkpoints(), True, Known())
        weights = np.pad(learned.runner.network.word_distributions(), [(0, 0), (1, 0)])  # by id
        words = top_words(weights, ["", *lexicon.words])
        yield Trial(count, learned.facts["separation"], scorer.mean(words), diversity(words))


def recommend(trials: Sequence[Trial]) -> Trial:
    """By the measure with which `fit` chooses. NPMI hardly follows what people make of topics."""
    return max(trials, key=lambda trial: trial.separation)


def draw_sweep(trials: Sequence[Trial], preset_note: str, path: Path) -> None:
    counts, chosen = [trial.topics for trial in trials], recommend(trials)
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for axes, (measure, title) in zip(figure.subplots(1, 3), PANELS.items(), strict=True):
        values = [getattr(trial, measure) for trial in trials]
        axes.plot(counts, values, "o-", color=BLUE, clip_on=False)
        axes.axvline(chosen.topics, color=AMBER, zorder=0)
        axes.set(title=title, xlabel="Topics", xticks=counts)
        axes.set_ylim(min(0, *values), 1.1 * max(0.01, *values))
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"Recommended: {chosen.topics} topics. Preset: {preset_note}", fontsize=11)
    figure.savefig(path, dpi=130)
