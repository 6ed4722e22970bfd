"""Documents with people's keywords: a part of each corpus to fit on, and a part to score."""

import random
from dataclasses import dataclass
from pathlib import Path

from reproduce.data.abstracts import LANGUAGES, load_abstracts
from reproduce.data.downloads import UnavailableError, find
from tan_ntm_tf.sheets.read import read_table

SCORED = {"www-kdd": 300, "news": 120, "inspec": 300, "german-keywords": 300}  # KeyBERT is slow
MOST_FITTED = 700


@dataclass(frozen=True)
class Part:
    language: str
    texts: list[str]
    keywords: list[list[str]]


def load_parts(name: str, data_folder: Path) -> tuple[Part, Part]:
    """The part to fit on, and the part to score."""
    size = SCORED[name]
    if name in LANGUAGES:
        data = load_abstracts(name, data_folder)
        fitted, scored = (
            Part(data.language, data.texts[split][:count], data.keywords[split][:count])
            for split, count in (("dev", MOST_FITTED), ("test", size))
        )
        return fitted, scored
    if (path := find(data_folder, f"tags/{name}.csv")) is None:
        raise UnavailableError(
            f"{data_folder / 'tags'} has no {name}.csv, and we do not download it.",
            "docs/data.md says where it is from.",
        )
    table = read_table(path)
    rows = [*zip(table.texts(0), table.texts(1), strict=True)]
    random.Random(0).shuffle(rows)
    fitted, scored = (
        Part("en", [text for text, _ in own], [keywords.split("; ") for _, keywords in own])
        for own in (rows[size : size + MOST_FITTED], rows[:size])
    )
    return fitted, scored
