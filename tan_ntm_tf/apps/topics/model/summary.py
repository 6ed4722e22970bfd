"""What is known of a fitted model without its network: the topics, and the choices made."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from statistics import fmean
from typing import Any, Literal, Self

from tan_ntm_tf.apps.saved import Fields, Summary
from tan_ntm_tf.apps.topics.model.settings import Preset, describe_preset
from tan_ntm_tf.errors import InputError, abridged, plural
from tan_ntm_tf.sheets.table import key, listed

MAX_NAME = 200  # characters
NAME_WORDS = 3
MIXED = "mixed"  # our name for a group that shares no subject

CHECKED_FIELDS = ("share", "low", "high", "precision", "recall", "rows", "more_rows")

ToneModel = Literal["english", "multilingual", ""]


@dataclass(frozen=True)
class Checked:
    """What a reviewed random sample says of a topic's mentions.

    `share` is that of the documents to which the reviewer would give it, with its 95% interval.
    `precision` is None if the model gave it to no row of the sample, and `recall` if no one did.
    """

    share: float
    low: float
    high: float
    precision: float | None
    recall: float | None
    rows: int  # of the sample
    more_rows: int  # which would halve the interval
    counted: float  # the share of the documents that the table gives it to
    missed: list[int]  # the rows of the sample that have it by the reviewer alone
    mistaken: list[int]  # and by the model alone


@dataclass(frozen=True)
class Topic:
    """`share` is of the training texts, or of their passages, that are not blank.

    `mention_share` is the part of them that mention it, if the model can tell. `npmi` is None where
    it was not measured. A topic that no document has gets no words.
    """

    topic: int
    name: str
    words: list[str]
    share: float
    npmi: float | None
    mention_share: float | None = None
    definition: str = ""  # from the user's language model
    suggested_name: str = ""  # our own, which a name from the user replaces
    checked: Checked | None = None

    @classmethod
    def from_fields(cls, saved: Fields) -> Self:
        words, share = [*map(str, saved["words"])], float(saved["share"])
        npmi, mentioned = (
            None if value is None else float(value)
            for value in (saved["npmi"], saved.get("mention_share"))
        )
        definition, ours = (str(saved.get(name, "")) for name in ("definition", "suggested_name"))
        checked = Checked(**saved["checked"]) if saved.get("checked") else None
        number, name = int(saved["topic"]), str(saved["name"])
        return cls(number, name, words, share, npmi, mentioned, definition, ours, checked)

    def public_fields(self) -> Fields:
        fields = asdict(self)
        del fields["suggested_name"]
        if self.checked:
            fields["checked"] = {name: getattr(self.checked, name) for name in CHECKED_FIELDS}
        return fields

    def without_names(self) -> Self:
        return replace(self, name="", definition="", suggested_name="")

    @property
    def name_in_a_list(self) -> str:
        """Semicolons part the names in a cell of mentions."""
        return self.name.replace(";", ",")

    @property
    def is_mixed(self) -> bool:
        return self.suggested_name == MIXED and not self.is_named

    @property
    def is_named(self) -> bool:
        """By the user."""
        ours = self.suggested_name or default_name(self.words)
        return self.name not in (ours, f"{ours} ({self.topic})")


@dataclass(frozen=True)
class Offer:
    """A group of texts that fit no topic. If the user accepts it, it becomes that `topic`."""

    topic: int
    name: str
    words: list[str]
    rows: list[int]


@dataclass(frozen=True)
class AddedFile:
    """One that was added to the model's rows. The last fields are the summary's before that."""

    name: str
    rows: int
    columns: list[str]  # that it brought to the table
    checksums: dict[str, str]
    apostrophes: dict[str, list[int]]
    report_columns: dict[str, Any]


@dataclass(frozen=True)
class Edit:
    """One command's changes, in this order. `split` pairs a topic with its new half."""

    before: list[Topic]
    merged: list[list[int]] = field(default_factory=list)
    dropped: list[int] = field(default_factory=list)
    split: list[list[int]] = field(default_factory=list)
    renamed: list[int] = field(default_factory=list)
    described: list[int] = field(default_factory=list)  # by a language model
    is_typed: bool = False  # at the command line, so that no program would make it again
    coded: int = 0  # rows
    learned: bool = False  # from all the codes
    new: list[int] = field(default_factory=list)  # topics, which were coded or accepted
    accepted: bool = False
    words: int = 0  # that accepted topics brought to the vocabulary
    file: AddedFile | None = None
    offers: list[Offer] | None = None  # from then on, if it changed them

    @classmethod
    def from_fields(cls, saved: Fields) -> Self:
        if saved.get("file"):
            saved["file"] = AddedFile(**saved["file"])
        if saved.get("offers"):
            saved["offers"] = [Offer(**fields) for fields in saved["offers"]]
        return cls([*map(Topic.from_fields, saved.pop("before"))], **saved)

    @property
    def has_lesson(self) -> bool:
        return self.learned or self.accepted

    @property
    def parents(self) -> dict[int, list[int]]:
        """For each topic that it makes, those that it was made of."""
        halves = {number: pair[:1] for pair in self.split for number in pair}
        return {min(group): group for group in self.merged} | halves

    def __str__(self) -> str:
        parts = [f"merged {_listed(group)} as {min(group)}" for group in self.merged]
        if self.dropped:
            parts.append(f"dropped {_listed(self.dropped)}")
        parts += [f"split {old} into {old} and {new}" for old, new in self.split]
        parts += (
            [f"had a language model describe {_listed(self.described)}"] if self.described else []
        )
        if self.file:
            parts.append(f"added {plural(self.file.rows, 'row')} from {self.file.name}")
        if self.coded:
            parts.append(f"read the codes of {plural(self.coded, 'row')}")
        elif self.learned:
            parts.append("learned from the codes")
        if self.new:
            noun = "topic" if len(self.new) == 1 else "topics"
            parts.append(f"{'accepted' if self.accepted else 'made'} {noun} {_listed(self.new)}")
        if self.renamed:
            parts.append(f"renamed {_listed(self.renamed)}")
        return "; ".join(parts)


@dataclass(frozen=True)
class ReportColumns:
    """What `fit` was told of its table, for later reports."""

    id_column: str | None = None
    group_by: str | None = None
    date_column: str | None = None
    date_format: str | None = None
    value_column: str | None = None
    delimiter: str = ""  # which tells 1,234 from 1.234

    def date_format_after(self, earlier: "ReportColumns") -> str | None:
        """The earlier format belongs to the earlier column."""
        return self.date_format or (None if self.date_column else earlier.date_format)


@dataclass(frozen=True)
class TopicSummary(Summary):
    topics: list[Topic]
    documents: int
    language: str
    stop_words: list[str]
    words: int
    phrases: int
    vectors: str
    epochs: int
    converged: bool
    seed: int
    version: str
    preset: Preset
    encoder: str = ""  # of a Keras network
    shared_lines: int = 0
    passages: int = 0
    sampled: int = 0  # documents that it learned from, if not all
    in_clauses: bool = False  # whether its topics were found in clauses
    embeddings: str | None = None
    tone_model: ToneModel = ""  # the one that knows the texts' language, if any does
    tone: bool | None = False  # None: a report shows it if the texts are opinions
    separation: float | None = None
    keep_words: list[str] = field(default_factory=list)
    synonyms: list[list[str]] = field(default_factory=list)
    steered_by: str = ""
    notes: list[str] = field(default_factory=list)  # on how the fit went
    retired: list[int] = field(
        default_factory=list
    )  # the numbers of an earlier model's lost topics
    edits: list[Edit] = field(default_factory=list)
    source: str = ""  # the name of the input, for the report's title
    report_columns: ReportColumns = field(default_factory=ReportColumns)
    report_has_documents: bool = True
    checksums: dict[str, str] = field(default_factory=dict)  # by which an edit knows its rows
    apostrophes: dict[str, list[int]] = field(default_factory=dict)  # rows that had their own

    @classmethod
    def from_fields(cls, fields: Fields) -> Self:
        fields.pop("companions", None)
        if pretrained := fields.pop("pretrained", None):  # formats 1 and 2 name it apart
            fields["encoder"] += f" ({pretrained})"
        fields["edits"] = [*map(Edit.from_fields, fields.get("edits", []))]
        fields["report_columns"] = ReportColumns(**fields.get("report_columns", {}))
        return cls([*map(Topic.from_fields, fields.pop("topics"))], **fields)

    @property
    def first_topics(self) -> list[Topic]:
        """The network's own."""
        return self.edits[0].before if self.edits else self.topics

    @property
    def numbers(self) -> list[int]:
        return [topic.topic for topic in self.topics]

    @property
    def offers(self) -> list[Offer]:
        return next((edit.offers for edit in self.edits[::-1] if edit.offers is not None), [])

    @property
    def accepted(self) -> list[int]:
        """The topics that were on offer."""
        return [number for edit in self.edits if edit.accepted for number in edit.new]

    @property
    def files(self) -> list[tuple[str, int]]:
        """The name and the number of rows of the fitted file, and of each that was added."""
        added = [(edit.file.name, edit.file.rows) for edit in self.edits if edit.file]
        first = self.documents - sum(rows for _, rows in added)
        return [(self.source or "the fitted texts", first), *added]

    @property
    def reviewed(self) -> int:
        """The rows of the random sample."""
        return max((topic.checked.rows for topic in self.topics if topic.checked), default=0)

    @property
    def rows_to_halve(self) -> int:
        """How many more would halve the intervals."""
        checks = (topic.checked for topic in self.topics if topic.checked)
        return next((check.more_rows for check in checks if check.rows == self.reviewed), 0)

    @property
    def used_numbers(self) -> set[int]:
        """A number never comes to mean another topic."""
        earlier = (topic.topic for edit in self.edits for topic in edit.before)
        return {*self.numbers, *earlier, *self.retired, *(offer.topic for offer in self.offers)}

    @property
    def has_users_work(self) -> bool:
        """Which the same fit would not bring back. Format 1 has names without edits."""
        return bool(self.edits) or (not self.steered_by and any(t.is_named for t in self.topics))

    @property
    def npmi(self) -> float:
        return fmean(
            [topic.npmi for topic in self.topics if topic.npmi is not None] or [float("nan")]
        )

    @property
    def preset_note(self) -> str:
        return describe_preset(self.preset)

    def column(self, topic: Any) -> int:
        """By its number, or by its name in any case."""
        if isinstance(topic, str):
            return self._named(topic)
        numbers = self.numbers
        if isinstance(topic, bool | float) or topic not in numbers:
            has_gaps = numbers[-1] >= len(numbers)
            choices = _listed(numbers, "or") if has_gaps else f"from 0 to {numbers[-1]}"
            raise InputError(f"There is no topic {topic!r}. Choose {choices}.")
        return numbers.index(topic)

    def number(self, topic: Any) -> int:
        return self.numbers[self.column(topic)]

    def _named(self, name: str) -> int:
        names = [topic.name for topic in self.topics]
        if name in names:
            return names.index(name)
        alike = [column for column, own in enumerate(names) if key(own) == key(name)]
        if len(alike) != 1:
            nearest = get_close_matches(name[:MAX_NAME], names, n=5, cutoff=0)
            raise InputError(f"No topic is named {name[:60]!r}. The nearest are {listed(nearest)}.")
        return alike[0]

    def codebook(self) -> list[list[Any]]:
        """A header and the topics, as seeds for another fit."""
        rows = ([t.name, ", ".join(t.words), t.definition or None] for t in self.topics)
        return [["name", "words", "description"], *rows]

    def without_own_words(self) -> Self:
        """People list a name among their stop words to hide it."""
        return replace(self, stop_words=[], keep_words=[], synonyms=[], notes=[])

    def choices(self) -> dict[str, str]:
        shared, trained_on = self.shared_lines, plural(self.files[0][1], "document")
        if self.sampled:
            trained_on = f"a sample of {self.sampled:,} of {trained_on}"
        if self.passages:
            trained_on += f", in {self.passages:,} passages"
        choices = {
            "Preset": self.preset_note,
            "Encoder": self.encoder,
            "Trained on": trained_on,
            "Topics found in": "clauses" if self.in_clauses else "",
            "Left out": plural(shared, "recurring line") if shared else "",
            "Language": self.language,
            "Extra stop words": _abridged(self.stop_words),
            "Kept words": _abridged(self.keep_words),
            "Synonyms": _abridged(["=".join(group) for group in self.synonyms]),
            "Steered by": self.steered_by,
            "Vocabulary": f"{self.words:,} words, {self.phrases:,} of them phrases",
            "Word vectors": self.vectors,
            "Embeddings": self.embeddings or "",
            "Epochs": f"{self.epochs}{', until converged' if self.converged else ''}",
            "Seed": str(self.seed),
            "Edits": "; ".join(map(str, self.edits)),
        }
        return {name: value for name, value in choices.items() if value}


def default_name(words: Sequence[str]) -> str:
    return ", ".join(words[:NAME_WORDS]) or "no texts"


def checked_name(name: Any, of: str) -> str:
    if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_NAME:
        raise InputError(f"Give {of} a name of 1 to {MAX_NAME} characters.")
    return name.strip().encode(errors="replace").decode()


def with_names(topics: Sequence[Topic]) -> list[Topic]:
    """One without a name gets ours, and its number too if another has that name."""
    taken, named = {topic.name for topic in topics}, []
    for topic in topics:
        name = topic.name or topic.suggested_name or default_name(topic.words)
        if not topic.name and name in taken:
            name = f"{name} ({topic.topic})"
        taken.add(name)
        named.append(replace(topic, name=name))
    return named


def _listed(numbers: Sequence[int], joint: str = "and") -> str:
    return f" {joint} ".join(", ".join(map(str, numbers)).rsplit(", ", 1))


def _abridged(words: Sequence[str]) -> str:
    return abridged([word[:40] for word in words], 20)
