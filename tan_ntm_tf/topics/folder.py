"""The saved form of a topic model. docs/saved-models.md describes it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tan_ntm_tf.saved import Fields, Format, checked_parts, damaged_model
from tan_ntm_tf.topics.summary import Summary, Topic

if TYPE_CHECKING:
    from tan_ntm_tf.topics.fitted import Fitted

FORMAT = Format("topic model", version=1, command="fit")


def save(model: "Fitted", folder: Path) -> None:
    FORMAT.save(folder, model.network, asdict(model.lexicon), asdict(model.summary))


def load(folder: Path) -> "Fitted":
    files, summary = FORMAT.read_manifest(folder, _summary)
    network_file, vocabulary = checked_parts(folder, files)

    import keras  # only now: a wrong folder is refused at once

    from tan_ntm_tf.text.lexicon import Lexicon
    from tan_ntm_tf.text.pretrained import import_extra
    from tan_ntm_tf.topics.fitted import Fitted

    if summary.encoder == "pretrained":
        import_extra("onnxruntime")  # within `load_model`, Keras would hide the message
    lexicon = Lexicon(**vocabulary)
    network = keras.saving.load_model(network_file, compile=False)
    sizes = (network.config.topics, network.vocabulary_size - 1)
    if sizes != (len(summary.topics), len(lexicon.words)):
        raise damaged_model(folder, "its files are of different models")
    return Fitted(lexicon, network, summary)


def load_summary(folder: Path) -> Summary:
    return FORMAT.read_manifest(folder, _summary)[1]


def save_summary(summary: Summary, folder: Path) -> None:
    FORMAT.write_manifest(folder, FORMAT.read_manifest(folder, _summary)[0], asdict(summary))


def _summary(fields: Fields) -> Summary:
    topics = [
        Topic(n, str(t["name"]), [*map(str, t["words"])], float(t["share"]), float(t["npmi"]))
        for n, t in enumerate(fields.pop("topics"))
    ]
    summary = Summary(topics, **fields)
    summary.choices()  # fails on a field of the wrong type
    return summary
