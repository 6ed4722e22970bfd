"""YAKE and KeyBERT. It runs in a Python that has them, and imports nothing of ours.

It reads a job as JSON from standard input, and prints each setting's keywords and seconds.
"""

import json
import sys
import time
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Any

MODELS = {"en": "all-MiniLM-L6-v2", "de": "paraphrase-multilingual-MiniLM-L12-v2"}  # as it advises


def yake(job: dict[str, Any]) -> dict[str, Any]:
    def run(words: int) -> list[list[str]]:
        tool = import_module("yake").KeywordExtractor(lan=job["language"], n=words, top=job["top"])
        return [[text for text, _ in tool.extract_keywords(own)] for own in job["texts"]]

    return {f"up to {words}": partial(run, words) for words in job["words"]}


def keybert(job: dict[str, Any]) -> dict[str, Any]:
    encoder = import_module("sentence_transformers").SentenceTransformer(MODELS[job["language"]])
    vectors: dict[str, Any] = {}

    def embed(texts: Any, verbose: bool = False) -> Any:
        """The settings share most of their phrases, so each is encoded once."""
        new = [text for text in dict.fromkeys(map(str, texts)) if text not in vectors]
        batch = 128 if max(map(len, new), default=0) < 200 else 8
        vectors.update(zip(new, encoder.encode(new, batch_size=batch), strict=True))
        return import_module("numpy").array([vectors[text] for text in texts])

    tool = import_module("keybert").KeyBERT(encoder)
    tool.model.embed = embed

    def run(words: int, varied: bool) -> list[list[str]]:
        found = tool.extract_keywords(
            job["texts"],
            keyphrase_ngram_range=(1, words),
            stop_words="english" if job["language"] == "en" else job["stop_words"],
            top_n=job["top"],
            use_mmr=varied,
        )
        return [[text for text, _ in own] for own in found]

    return {
        f"up to {words}{suffix}": partial(run, words, varied)
        for words in job["words"]
        for suffix, varied in (("", False), (", MMR", True))
    }


def main() -> None:
    job, settings = json.load(sys.stdin), {}
    for setting, run in {"yake": yake, "keybert": keybert}[job["tool"]](job).items():
        started = time.process_time()
        settings[setting] = {"keywords": run(), "seconds": time.process_time() - started}
    print(json.dumps({"version": version(job["tool"]), "settings": settings}))


if __name__ == "__main__":
    main()
