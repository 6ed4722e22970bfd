"""Runs a rival in its own Python."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.keywords.corpora import Part
from reproduce.catalogue import ROOT
from reproduce.engine.cells import fingerprint
from reproduce.records import Record
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import write_text
from tan_ntm_tf.text.languages import stop_words

TOP = 5
WORDS = {"yake": (1, 2, 3), "keybert": (1, 2)}  # the longest phrase of each setting
SCRIPT = Path(__file__).with_name("rivals.py")


def ask(python: Path, tool: str, part: Part, words: Sequence[int]) -> Record:
    job = {"tool": tool, "language": part.language, "texts": part.texts, "top": TOP}
    job |= {"words": words, "stop_words": sorted(stop_words(part.language))}
    done = subprocess.run(
        [python, "-P", SCRIPT], input=json.dumps(job), stdout=subprocess.PIPE, text=True
    )
    if done.returncode:
        raise TanNtmError(f"{tool} failed, for the reason above.")
    return dict(json.loads(done.stdout.splitlines()[-1]))


def keywords_of(python: Path, tool: str, part: Part) -> Record:
    """Kept on disk, since KeyBERT takes minutes."""
    job = {"texts": part.texts, "words": WORDS[tool], "top": TOP, "script": SCRIPT.read_text()}
    path = ROOT / "runs" / "cache" / f"{tool}-{fingerprint(job)}.json"
    if not path.exists():
        write_text(path, json.dumps(ask(python, tool, part, WORDS[tool])))
    return dict(json.loads(path.read_bytes()))
