"""Adding a file to a model's own rows. Its topics stay as they are, and so do the rows' labels."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import asdict, replace
from itertools import count
from operator import eq

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import AddedFile, Edit, TopicSummary
from tan_ntm_tf.apps.topics.review.checking import checked
from tan_ntm_tf.apps.topics.review.offers import find_offers
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.sheets.table import unique

OVERLAP = 0.1  # of the distinctive texts of one side
DISTINCTIVE = 40  # characters, from which two people hardly write the same
RUN = 10  # rows in the same order, which are no chance

Row = tuple[Hashable, ...]


def unseen_rows(old: Sequence[Row], new: Sequence[Row], are_named: bool = False) -> list[int]:
    """The places of those in `new` that `old` lacks. An export often repeats last week's rows.

    Each is a text and any other cells. Unless those name it, as an id or a date does, a row such as
    "Thanks" also recurs by chance. It then counts only where the files clearly overlap.
    """
    if not are_named and _share_distinctive_texts(old, new):
        old, new, are_named = [row[:1] for row in old], [row[:1] for row in new], True
    if not are_named:
        return list(range(_repeated_start(old, new), len(new)))
    waiting, unseen = Counter(old), []
    for place, row in enumerate(new):
        waiting[row] -= 1
        if waiting[row] < 0:
            unseen.append(place)
    return unseen


def file_name(summary: TopicSummary, name: str) -> str:
    """Each week's export may have the same one."""
    return unique([*(own for own, _ in summary.files), name])[-1]


def with_file(
    model: Fitted,
    texts: Sequence[str],
    name: str,
    columns: Sequence[str] = (),
    is_typed: bool = False,
) -> tuple[Fitted, NetworkOutput]:
    """`texts` are its own, and then the file's. The output is for all of them."""
    summary, output = model.summary, model.run(texts)
    if not model.edited_topics.read(output).is_counted[summary.documents :].any():
        raise InputError(f"{name} has no text to add. Check its text column.")
    before = summary.checksums, summary.apostrophes, asdict(summary.report_columns)
    file = AddedFile(name, len(texts) - summary.documents, list(columns), *before)

    def having(edit: Edit) -> Fitted:
        edits = [*summary.edits, edit]
        grown = replace(summary, documents=len(texts), checksums=output.checksums, edits=edits)
        return replace(model, summary=grown)

    edit = Edit(model.topics, is_typed=is_typed, file=file)
    grown = having(replace(edit, offers=find_offers(having(edit), output)))
    return checked(grown.recounted(output), output), output


def _share_distinctive_texts(old: Sequence[Row], new: Sequence[Row]) -> bool:
    uses = (Counter(str(row[0]) for row in rows) for rows in (old, new))
    theirs, ours = ({t for t, n in own.items() if n == 1 and len(t) >= DISTINCTIVE} for own in uses)
    return len(theirs & ours) > max(1, OVERLAP * min(len(theirs), len(ours)))


def _repeated_start(old: Sequence[Row], new: Sequence[Row]) -> int:
    """How many of the new rows come first as they stand in the old: all, or the old ones' last."""
    numbers: dict[Row, int] = defaultdict(count().__next__)
    theirs, ours = ("".join(f"<{numbers[row]}>" for row in rows) for rows in (old, new))
    if ours in theirs:
        return len(new)
    lengths = range(min(len(old), len(new)), min(RUN, len(old)) - 1, -1)
    ends = (n for n in lengths if new[n - 1] == old[-1] and new[0] == old[-n])
    return next((n for n in ends if all(map(eq, new, old[-n:]))), 0)
