"""The saved form of an extractor. docs/saved-models.md describes it."""

import io
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tan_ntm_tf.keywords.settings import ContextName
from tan_ntm_tf.saved import Fields, Files, Format, archive, checked_parts, damaged_model

if TYPE_CHECKING:
    from tan_ntm_tf.keywords.contexts import Context
    from tan_ntm_tf.keywords.extractor import Extractor

FORMAT = Format("keyword model", version=1, command="keywords fit")


@dataclass(frozen=True)
class Summary:
    """`labelled` documents had keywords. By `held_out` of them, training was stopped."""

    documents: int
    language: str
    context: ContextName
    topics: int
    seed: int
    version: str
    labelled: int = 0
    keywords: int = 0
    held_out: int = 0
    held_out_f1: float = 0.0
    text_columns: list[str] = field(default_factory=list)

    def choices(self) -> dict[str, str]:
        labels = f"{self.keywords:,} different keywords of {self.labelled:,} documents"
        held_out = f"F1 {self.held_out_f1:.2f} on {self.held_out:,} of them"
        return {
            "Documents": f"{self.documents:,}",
            "Language": self.language,
            "Surprisal": f"{self.context}, with {self.topics} topics",
            "Labels": labels if self.labelled else "none, so the weights are those that we ship",
            **({"Held out": held_out} if self.labelled else {}),
        }


def save(extractor: "Extractor", folder: Path) -> None:
    import numpy as np

    knowledge, arrays = extractor.knowledge, io.BytesIO()
    np.savez(arrays, allow_pickle=False, **knowledge.context.arrays())
    parts = {"context": arrays.getvalue()}
    if network := getattr(knowledge.context, "network", None):
        parts["topics"] = archive(network)
    vocabulary = {
        "pattern": knowledge.reader.pattern,
        "stop_words": sorted(knowledge.reader.stop_words),
        "words": knowledge.collection.words,
        "documents": sorted(knowledge.collection.hashes),
        "phrases": knowledge.phrases,
        "keywords": asdict(knowledge.known),
    }
    FORMAT.save(folder, extractor.scorer, vocabulary, asdict(extractor.summary), **parts)


def load(folder: Path) -> "Extractor":
    files, summary = FORMAT.read_manifest(folder, _summary)
    scorer_file, text = checked_parts(folder, files)

    import keras  # only now: a wrong folder is refused at once

    from tan_ntm_tf.keywords.candidates import KnownKeywords
    from tan_ntm_tf.keywords.collection import Collection
    from tan_ntm_tf.keywords.extractor import Extractor, Knowledge
    from tan_ntm_tf.keywords.text import Reader

    try:
        knowledge = Knowledge(
            Reader(summary.language, frozenset(text["stop_words"]), text["pattern"]),
            Collection(text["words"], frozenset(text["documents"])),
            text["phrases"],
            _load_context(folder, files, summary.context),
            KnownKeywords(**text["keywords"]),
        )
    except (KeyError, TypeError) as error:
        raise damaged_model(folder, "its files are of different models") from error
    return Extractor(knowledge, keras.saving.load_model(scorer_file, compile=False), summary)


def load_summary(folder: Path) -> Summary:
    return FORMAT.read_manifest(folder, _summary)[1]


def _load_context(folder: Path, files: Files, name: ContextName) -> "Context":
    import keras
    import numpy as np

    from tan_ntm_tf.keywords.contexts import Lda, Lsa
    from tan_ntm_tf.keywords.neural_context import NeuralContext

    with np.load(folder / files["context"]) as stored:
        arrays = dict(stored)
    if name == "tan-ntm":
        network = keras.saving.load_model(folder / files["topics"], compile=False)
        return NeuralContext(network, **arrays)
    if name == "lsa":
        return Lsa(**arrays)
    return Lda(**arrays) if name == "lda" else Lda(**arrays).as_mixture()


def _summary(fields: Fields) -> Summary:
    summary = Summary(**fields)
    summary.choices()  # fails on a field of the wrong type
    return summary
