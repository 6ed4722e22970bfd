"""Several numbers of topics side by side, and their picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tan_ntm_tf.apps.topics.fitting.document_vectors import document_vectors
from tan_ntm_tf.apps.topics.fitting.fit import fit
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.metrics import Coherence, diversity
from tan_ntm_tf.text.passages import passage_pattern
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
    """The largest first, so that one too large for the documents is refused at once."""
    training, held_out = split_texts(texts, settings.seed)
    embeds_passages = settings.has_sentence_model and passage_pattern(training)
    if settings.embeddings is not None and not embeds_passages:
        rows = {text: row for row, text in enumerate(texts)}
        vectors = document_vectors(settings.embeddings, texts, verbose=True)
        settings = replace(settings, embeddings=vectors[[rows[text] for text in training]])
    for count in sorted(counts, reverse=True):
        try:
            model, _ = fit(training, replace(settings, n_topics=count), Checkpoints(), True)
        except InputError as error:
            raise InputError(f"{error} (A sweep holds a fifth of the documents out.)") from error
        words = [topic.words for topic in model.summary.topics]
        reference = model.lexicon.encode(held_out).without_empty()
        assert model.summary.separation is not None
        yield Trial(
            count, model.summary.separation, Coherence(reference).mean(words), diversity(words)
        )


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
