"""One row of the keyword table: a method run with one seed, scored and recorded."""

import time
from dataclasses import asdict
from pathlib import Path

import keras
import numpy as np

from baselines.known_tags import found_keywords
from baselines.textrank import textrank
from baselines.tf_idf import tf_idf
from reproduce.bootstrap import resamples
from reproduce.catalogue import dataset_label
from reproduce.inputs import Inputs
from reproduce.keywords.rows import CONTEXTS, METHODS, Method
from reproduce.keywords.study import Study
from reproduce.provenance import provenance
from reproduce.records import Record
from reproduce.reuse import fingerprint, recorded
from tan_ntm_tf import KeywordExtractor
from tan_ntm_tf.keywords import tagging, text
from tan_ntm_tf.keywords.ranking import most_surprising
from tan_ntm_tf.keywords.scoring import score_keys
from tan_ntm_tf.keywords.surprisal import squash
from tan_ntm_tf.keywords.tagger import RecurrentTagger
from tan_ntm_tf.keywords.weights import weights_for
from tan_ntm_tf.metrics.keywords import judge
from tan_ntm_tf.training.batches import Batch
from tan_ntm_tf.training.checkpoint import discard_checkpoint
from tan_ntm_tf.training.progress import StatusLine

Found = tuple[list[set[str]], Record]  # the test split's keywords, and more fields for the record


def title(method: str, dataset: str, seed: int) -> str:
    return f"{METHODS[method].label} on {dataset_label(dataset)}, seed {seed}"


def run_row(inputs: Inputs, dataset: str, name: str, seed: int, out: Path) -> Record:
    """A finished run is reused, and a broken one resumes."""
    study, method = inputs.study(dataset), METHODS[name]
    own = {
        "method": name,
        "profile": inputs.profile,
        "seed": seed,
        "config": settings_of(study, method),
        "data": study.description,
    }
    folder = out / inputs.profile / ("planted/keywords" if dataset == "planted" else dataset)
    path, label = folder / f"{name}-seed{seed}.json", title(name, dataset, seed)
    checkpoint = folder / "checkpoints" / f"{path.stem}-{fingerprint(own)}.npz"

    def run() -> tuple[Record, None]:
        started = time.monotonic()
        if method.kind == "default":
            found, more = _default(study, method, seed, folder / "models" / path.stem)
        elif method.kind == "tagger":
            found, more = _tagged(study, method, seed, checkpoint, label)
        elif method.kind == "ranking":
            found, more = _ranked(study, method, seed)
        else:
            found, more = _baseline(study, method), {}
        seconds = round(time.monotonic() - started, 1)
        return {**_scored(study, found), **more, "seconds": seconds, **provenance()}, None

    record = recorded(path, own, label, run)
    discard_checkpoint(checkpoint)
    return record


def settings_of(study: Study, method: Method) -> Record:
    model: Record = {}
    training: Record = {}
    if method.kind == "default":
        bias, weights = weights_for(study.data.language)
        model = {"context": KeywordExtractor().context, "weights": [bias, *weights]}
    if method.kind == "tagger":
        profile = study.profile
        model = asdict(study.tagger_config(method))
        training = {**asdict(profile.training), "train": profile.train, "dev": profile.dev}
    if method.context in CONTEXTS:
        model["context"] = study.context_config(method.context)
    return {"model": model, "training": training, "vectors": None}


def _default(study: Study, method: Method, seed: int, folder: Path) -> Found:
    """Through the public class. Its speed is that of a model just loaded, from raw text."""
    texts, keywords = study.data.texts, study.data.keywords
    fitted = KeywordExtractor(random_state=seed)
    fitted.fit(texts["train"], keywords["train"] if method.uses_labels else None).save(folder)
    extractor = KeywordExtractor.load(folder)
    text.form_and_stem.cache_clear()
    started = time.monotonic()
    found = extractor.predict(texts["test"])
    speed = len(found) / (time.monotonic() - started)
    return [*map(study.reader.keys, found)], {"documents_per_second": round(speed)}


def _baseline(study: Study, method: Method) -> list[set[str]]:
    if method.kind == "ner":
        return [study.reader.keys(parsed.entities) for parsed in study.parsed]
    top = int(method.size)
    if method.kind == "textrank":
        return [study.reader.keys([*textrank(parsed.sentences)][:top]) for parsed in study.parsed]
    train, test = study.documents("train"), study.documents("test")
    if method.kind == "tf-idf":
        return [set(stems[:top]) for stems in tf_idf(train, test)]
    return [set(keys[:top]) for keys in found_keywords(train, study.gold["train"], test)]


def _ranked(study: Study, method: Method, seed: int) -> Found:
    measured = study.measured(method.context, seed)
    pairs = zip(study.documents("test"), measured.values["test"], strict=True)
    found = [set(most_surprising(d.stems, bits[:, 0].tolist(), method.size)) for d, bits in pairs]
    return found, {"context_seconds": measured.seconds}


def _tagged(study: Study, method: Method, seed: int, checkpoint: Path, label: str) -> Found:
    config, profile = study.tagger_config(method), study.profile
    values = study.measured(method.context, seed).values if method.context in CONTEXTS else None

    def examples(split: str, count: int | None) -> list[Batch]:
        documents, gold = study.documents(split)[:count], study.gold[split][:count]
        scores = [np.ones((len(document), config.scores)) for document in documents]
        if values:
            scores = [np.column_stack([*map(squash, own.T)]) for own in values[split][:count]]
        return tagging.examples(documents, gold, scores, study.collection, config.vocabulary_size)

    keras.utils.clear_session()
    keras.utils.set_random_seed(seed)
    model, dev = RecurrentTagger(config), examples("dev", profile.dev)
    trainer = tagging.TaggerTrainer(
        model, examples("train", profile.train), dev, profile.training, seed
    )
    with StatusLine() as status:
        history = trainer.train(checkpoint, lambda now: status.show(f"{label}: {now.describe()}"))
    threshold = tagging.best_threshold(
        study.documents("dev")[: profile.dev],
        tagging.tag(model, dev),
        study.gold["dev"][: profile.dev],
    )
    pairs = zip(study.documents("test"), tagging.tag(model, examples("test", None)), strict=True)
    losses = {"loss": history.loss, "validation_loss": history.validation_loss}
    return [tagging.tagged_keywords(*pair, threshold) for pair in pairs], {
        "threshold": threshold,
        "history": {name: [round(loss, 5) for loss in own] for name, own in losses.items()},
    }


def _scored(study: Study, found: list[set[str]]) -> Record:
    gold = study.gold["test"]
    scores = score_keys(found, gold, study.documents("test"))
    f1 = np.array([judge(*pair)["f1"] for pair in zip(found, gold, strict=True) if pair[1]])
    return {
        **{name: round(value, 5) for name, value in scores.items()},
        "keywords_per_document": round(float(np.mean([*map(len, found)])), 2),
        "bootstrap": {"f1": f1[resamples(len(f1), 400)].mean(axis=1).round(4).tolist()},
    }
