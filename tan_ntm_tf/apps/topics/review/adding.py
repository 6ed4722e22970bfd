"""Adding a file to a model's own rows. Its topics stay as they are, and so do the rows' labels."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, replace

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import AddedFile, Edit, TopicSummary
from tan_ntm_tf.apps.topics.review.checking import checked
from tan_ntm_tf.apps.topics.review.offers import find_offers
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.sheets.table import unique

OVERLAP = 0.1  # of the distinctive texts of one side
DISTINCTIVE = 40  # characters, from which two people hardly write the same


def unseen_rows(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[int]:
    """The places of those in `new` that `old` lacks. An export often repeats last week's rows.

    Bare texts, such as "Thanks", also recur by chance. They count only where the files overlap.
    """
    waiting, unseen = Counter(old), []
    for place, row in enumerate(new):
        waiting[row] -= 1
        if waiting[row] < 0:
            unseen.append(place)
    if unseen and isinstance(new[0], str) and not _overlap(old, new):
        return list(range(len(new)))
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


def _overlap(old: Sequence[Hashable], new: Sequence[Hashable]) -> bool:
    if list(new[: len(old)]) == list(old):
        return True
    theirs, ours = (
        {
            text
            for text, uses in Counter(texts).items()
            if uses == 1 and len(str(text)) >= DISTINCTIVE
        }
        for texts in (old, new)
    )
    return len(theirs & ours) > max(1, OVERLAP * min(len(theirs), len(ours)))
