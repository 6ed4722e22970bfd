"""Where a sentence model's files are: in a folder, or on Hugging Face."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tan_ntm_tf.errors import TanNtmError, say

TOKENIZER, WEIGHTS, GRAPH = "tokenizer.json", "model.safetensors", "onnx/model.onnx"


class MissingFileError(TanNtmError):
    """A model lacks a file, or it could not be downloaded."""


@dataclass(frozen=True)
class ModelFiles:
    """`place` is a folder or a repository. If its `files` are listed, no other is asked for."""

    place: str
    revision: str | None = None
    files: tuple[str, ...] = ()
    graph: str = GRAPH

    @classmethod
    def named(cls, model: str | os.PathLike[str]) -> Self:
        """A name without an owner is one of sentence-transformers'."""
        if (folder := Path(model).expanduser()).is_dir():
            return cls(str(folder.resolve()))
        return cls(str(model) if "/" in str(model) else f"sentence-transformers/{model}")

    @property
    def name(self) -> str:
        return Path(self.place).name

    def path(self, file: str) -> Path:
        """A download is kept in Hugging Face's cache, and needs no network after that."""
        if self.files and file not in self.files:
            raise MissingFileError(f"{self.place} has no {file}.")
        folder = Path(self.place)
        if self.revision or not folder.is_dir():
            return self._downloaded(file)
        for path in (folder / file, folder / Path(file).name):
            if path.is_file():
                return path
        raise MissingFileError(
            f"{folder} has no {file}. Give a folder with {TOKENIZER}, and {WEIGHTS} or model.onnx."
        )

    def settings(self, file: str) -> dict[str, Any]:
        """Empty if the model has no such file."""
        with suppress(MissingFileError):
            return dict(json.loads(self.path(file).read_bytes()))
        return {}

    def _downloaded(self, file: str) -> Path:
        import huggingface_hub as hub

        try:
            kept = hub.try_to_load_from_cache(self.place, file, revision=self.revision)
            if isinstance(kept, str):
                return Path(kept)
            # Without a network this fails at once, where the download would try for half a minute.
            address = hub.hf_hub_url(self.place, file, revision=self.revision)
            if megabytes := round((hub.get_hf_file_metadata(address).size or 0) / 1e6):
                say(f"Downloading {file} of {self.place}, once ({megabytes} MB)")
            return Path(hub.hf_hub_download(self.place, file, revision=self.revision))
        except Exception as error:  # those of the hub and of its HTTP client have no common class
            raise MissingFileError(
                f"{self.place} is not a folder, and Hugging Face gave no {file} for that name. "
                "Check the name and the network."
            ) from error


# The int8 form of sentence-transformers/all-MiniLM-L6-v2, which is 23 MB.
ENGLISH = ModelFiles(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    files=(TOKENIZER, "onnx/model_quantized.onnx"),
    graph="onnx/model_quantized.onnx",
)
# It knows 50 languages, and is 480 MB.
MULTILINGUAL = ModelFiles(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files=(TOKENIZER, "config.json", WEIGHTS),
)
# For tone in English. It was taught paraphrases, so unlike ENGLISH it tells "good" from "bad".
PARAPHRASE = ModelFiles(
    "sentence-transformers/paraphrase-MiniLM-L6-v2",
    "c9a2bfebc254878aee8c3aca9e6844d5bbb102d1",
    files=(TOKENIZER, "config.json", WEIGHTS),
)
