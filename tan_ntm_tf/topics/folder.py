"""The saved form of a model. docs/saved-models.md describes it.

The other files are named after their content, and `model.json` is replaced last. So at any moment
the folder holds the whole of the old model or the whole of the new one.
"""

import hashlib
import json
import re
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import replacing, write_text
from tan_ntm_tf.topics.summary import Summary, Topic

if TYPE_CHECKING:
    from tan_ntm_tf.topics.fitted import Fitted

FORMAT = "tan-ntm topic model"
FORMAT_VERSION = 1
MANIFEST = "model.json"
PART = re.compile(r"network-[0-9a-f]{16}\.keras|vocabulary-[0-9a-f]{16}\.json")
DRAFT = re.compile(rf"\.\d+\.({PART.pattern}|model\.json)")


def save(model: "Fitted", folder: Path) -> None:
    require_replaceable(folder)
    with tempfile.TemporaryDirectory() as scratch:
        model.network.save(Path(scratch, "network.keras"))
        network = Path(scratch, "network.keras").read_bytes()
    vocabulary = json.dumps(asdict(model.lexicon), ensure_ascii=False, indent=0).encode()

    files = {}
    for part, suffix, content in (
        ("network", "keras", network),
        ("vocabulary", "json", vocabulary),
    ):
        files[part] = f"{part}-{_digest(content)}.{suffix}"
        with replacing(folder / files[part]) as draft:
            draft.write_bytes(content)
    _write_manifest(folder, files, model.summary)
    for path in folder.iterdir():
        if PART.fullmatch(path.name) and path.name not in files.values():
            path.unlink()


def load(folder: Path) -> "Fitted":
    files, summary = _read_manifest(folder)
    for name in files.values():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if _digest((folder / name).read_bytes()) not in name:
            raise _damaged(folder, f"{name} has changed")

    import keras  # only now: a wrong folder is refused at once

    from tan_ntm_tf.text.lexicon import Lexicon
    from tan_ntm_tf.text.pretrained import import_extra
    from tan_ntm_tf.topics.fitted import Fitted

    if summary.encoder == "pretrained":
        import_extra("onnxruntime")  # within `load_model`, Keras would hide the message
    lexicon = Lexicon(**json.loads((folder / files["vocabulary"]).read_bytes()))
    network = keras.saving.load_model(folder / files["network"], compile=False)
    sizes = (network.config.topics, network.vocabulary_size - 1)
    if sizes != (len(summary.topics), len(lexicon.words)):
        raise _damaged(folder, "its files are of different models")
    return Fitted(lexicon, network, summary)


def load_summary(folder: Path) -> Summary:
    return _read_manifest(folder)[1]


def save_summary(summary: Summary, folder: Path) -> None:
    _write_manifest(folder, _read_manifest(folder)[0], summary)


def require_replaceable(folder: Path) -> None:
    """A new path, a model, or a folder with at most the leavings of a killed first save."""
    if not folder.exists():
        return
    if folder.is_dir():
        manifest = folder / MANIFEST
        if manifest.is_file() and f'"{FORMAT}"'.encode() in manifest.read_bytes():
            return
        if all(PART.fullmatch(p.name) or DRAFT.fullmatch(p.name) for p in folder.iterdir()):
            return
    raise TanNtmError(
        f"{folder} exists and is not a model, so it was left alone. Name another folder."
    )


def _write_manifest(folder: Path, files: dict[str, str], summary: Summary) -> None:
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "files": files}
    write_text(folder / MANIFEST, json.dumps({**manifest, **asdict(summary)}, indent=1) + "\n")


def _read_manifest(folder: Path) -> tuple[dict[str, str], Summary]:
    if not (folder / MANIFEST).is_file():
        cause = f"has no {MANIFEST}" if folder.exists() else "does not exist"
        raise TanNtmError(f"{folder} {cause}. Give the folder that `fit` or `save` wrote.")
    try:
        fields: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if fields.pop("format", None) != FORMAT:
            raise TanNtmError(f"{folder} is not a topic model. Give the folder that `fit` wrote.")
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise TanNtmError(
                f"{folder} was saved by a newer release (format version {version}; this one reads "
                f"up to {FORMAT_VERSION}). Upgrade tan-ntm-tf."
            )
        named = fields.pop("files")
        files = {part: named[part] for part in ("network", "vocabulary")}
        if not all(PART.fullmatch(name) and name.startswith(part) for part, name in files.items()):
            raise ValueError(files)
        topics = [
            Topic(n, str(t["name"]), [*map(str, t["words"])], float(t["share"]), float(t["npmi"]))
            for n, t in enumerate(fields.pop("topics"))
        ]
        summary = Summary(topics, **fields)
        summary.choices()  # fails on a field of the wrong type
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder, f"{MANIFEST} cannot be read") from error
    return files, summary


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _damaged(folder: Path, cause: str) -> TanNtmError:
    return TanNtmError(
        f"The model in {folder} is damaged: {cause}. Restore a copy, or fit into a new folder."
    )
