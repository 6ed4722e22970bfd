"""One cell of Table 5: a tagger trained on a benchmark with one seed, scored and recorded."""

import random
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import keras

from baselines import known_tags
from reproduce.bootstrap import replicates
from reproduce.catalogue import KEYPHRASE_LABELS, TOPIC_ENCODERS, dataset_label
from reproduce.inputs import Inputs
from reproduce.provenance import provenance
from reproduce.records import Record
from reproduce.reuse import fingerprint, recorded
from tan_ntm_tf.files import discard_drafts, replacing
from tan_ntm_tf.keyphrases.benchmarks import TaggedPosts
from tan_ntm_tf.keyphrases.config import SMALL, SMALL_TRAINING, TakgConfig, TakgTraining
from tan_ntm_tf.keyphrases.model import Takg
from tan_ntm_tf.keyphrases.search import BeamSearch
from tan_ntm_tf.keyphrases.start import new_network, without_optimizers
from tan_ntm_tf.keyphrases.training import Trainer
from tan_ntm_tf.keyphrases.vocabulary import Phrase
from tan_ntm_tf.metrics.keyphrases import distinct, judge, scores, scores_by_presence
from tan_ntm_tf.training.progress import StatusLine

RIVALS = {"frequent-tags": known_tags.frequent_tags, "found-tags": known_tags.found_tags}
SAMPLES = 4  # test posts for Table 7

PROFILES = {
    "paper": (TakgConfig(), TakgTraining()),
    "cpu": (SMALL, SMALL_TRAINING),
    "demo": (
        replace(SMALL, max_words=120, embedding_width=32, hidden_width=32, topics=5),
        replace(SMALL_TRAINING, batch_size=32, topic_epochs=5, epochs=5),
    ),
}


def settings_for(profile: str, method: str, data: TaggedPosts) -> tuple[TakgConfig, TakgTraining]:
    config, training = PROFILES[profile]
    encoder = TOPIC_ENCODERS[method]
    return replace(config, topic_encoder=encoder, max_length=data.max_length), training


def identity(profile: str, method: str, data: TaggedPosts, seed: int) -> Record:
    """The fields of the record on which the result depends."""
    config: Record = {"model": {}, "training": {}, "vectors": None}
    if method not in RIVALS:
        model, training = settings_for(profile, method, data)
        config |= {"model": asdict(model), "training": asdict(training)}
    sizes = {split: len(getattr(data, split)) for split in ("train", "validation", "test")}
    return {
        "method": method,
        "profile": profile,
        "seed": seed,
        "config": config,
        "data": {"name": data.name, **sizes, "checksum": data.checksum()},
    }


def title(method: str, dataset: str, seed: int) -> str:
    return f"{KEYPHRASE_LABELS[method]} on {dataset_label(dataset)}, seed {seed}"


def run_tagger(inputs: Inputs, dataset: str, method: str, seed: int, out: Path) -> Record:
    """A finished run is reused, and a broken one resumes."""
    profile, data = inputs.profile, inputs.posts(dataset)
    own = identity(profile, method, data, seed)
    path = out / profile / data.name / "keyphrases" / f"{method}-seed{seed}.json"
    checkpoint = path.parent / "checkpoints" / f"{path.stem}-{fingerprint(own)}.npz"
    name = title(method, data.name, seed)

    def run_rival() -> tuple[Record, None]:
        return {**_scored(RIVALS[method](data.train, data.test), data), **provenance()}, None

    def run_network() -> tuple[Record, Takg]:
        config, training = settings_for(profile, method, data)
        keras.utils.clear_session()
        discard_drafts(checkpoint)
        network, vocabulary = new_network(data.train, config, data.is_topical, seed)
        trainer = Trainer(network, vocabulary, data.train, data.validation, training, seed)
        with StatusLine() as status:
            history = trainer.train(
                checkpoint, lambda now: status.show(f"{name}: {now.describe()}")
            )
            started, found = time.monotonic(), {}
            for row, phrases in BeamSearch(network, vocabulary, training.beam_width).phrases(
                data.test
            ):
                found[row] = [phrase for phrase, _ in phrases]
                status.show(f"{name}: test post {len(found):,} of {len(data.test):,}")
        speed = len(found) / (time.monotonic() - started)
        losses = asdict(history)
        return {
            **_scored([found[row] for row in sorted(found)], data),
            "seconds": round(losses.pop("seconds"), 1),
            "history": {part: [round(loss, 4) for loss in losses[part]] for part in losses},
            "posts_per_second": round(speed, 1),
            **provenance(),
        }, without_optimizers(network)

    def save(network: Takg | None) -> None:
        if network is not None:
            with replacing(path.with_suffix(".keras")) as draft:
                network.save(draft)

    record = recorded(path, own, name, run_rival if method in RIVALS else run_network, save)
    checkpoint.unlink(missing_ok=True)
    return record


def _scored(predictions: Sequence[Sequence[Phrase]], data: TaggedPosts) -> Record:
    gold, texts = [post.phrases for post in data.test], [post.tokens for post in data.test]
    judged = [*map(judge, predictions, gold)]
    rows = sorted(random.Random(0).sample(range(len(gold)), min(SAMPLES, len(gold))))
    samples = [
        {
            "line": row + 1,
            "phrases": [" ".join(phrase) for phrase in distinct(predictions[row]).values()][:5],
            "hits": judged[row].hits[:5],
        }
        for row in rows
    ]
    return {
        "scores": scores(judged),
        **scores_by_presence(predictions, gold, texts),
        "samples": samples,
        "bootstrap": replicates(judged),
    }
