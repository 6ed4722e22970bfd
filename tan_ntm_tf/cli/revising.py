"""Opening a saved topic model, to apply it or to change it."""

from pathlib import Path
from typing import TYPE_CHECKING

from tan_ntm_tf.apps.topics.storage.companions import LABELLED, users_own
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.devices import spare_memory, start_keras
from tan_ntm_tf.errors import TanNtmError, say, warn

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.storage.editing_in_place import Revision


def load(folder: Path, with_corrections: bool = False) -> "Fitted":
    """`with_corrections` also takes those in its table that no edit has saved yet."""
    say(f"Preset: {TOPIC_FOLDER.summary(folder).preset_note}")
    if with_corrections and LABELLED in users_own(folder):
        try:
            return corrected(revise(folder))
        except TanNtmError:
            warn(f"{LABELLED} no longer has the model's rows, so no correction in it is followed.")
    return open_model(folder)


def open_model(folder: Path) -> "Fitted":
    from tan_ntm_tf.apps.topics.model.fitted import Fitted

    return Fitted.load(TOPIC_FOLDER.open(folder), _start_keras)


def revise(folder: Path, source: Input | None = None) -> "Revision":
    """`source` has the model's rows, if its table does not."""
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.storage.editing_in_place import Revision

    saved = TOPIC_FOLDER.open(folder)
    model = Fitted.load(saved, _start_keras)
    given = source.documents(None, saved.summary.text_columns) if source else None
    return Revision(saved, model, given)


def corrected(revision: "Revision", onto: "Fitted | None" = None) -> "Fitted":
    model = revision.corrected(onto)
    if model is not (onto or revision.model):
        say(f"From the corrections in {LABELLED}: {model.summary.edits[-1]}.")
    if revision.obstacle:
        warn(f"Some of what is typed in {LABELLED} is not followed. {revision.obstacle}.")
    return model


def save(revision: "Revision", model: "Fitted", overwrite: bool, done: str = "") -> None:
    """`done` says what happened, if that is not the model's last edit."""
    if model is revision.model:
        say("Nothing to change.")
        return
    written = revision.save(model, overwrite)
    say(done or f"Done: {model.summary.edits[-1]}. `tan-ntm topics MODEL --undo` reverses it.")
    say(f"Updated {', '.join(written)}.", verbose=bool(written))


def undo(revision: "Revision", overwrite: bool) -> "Fitted":
    """Corrections that are only in the table stay."""
    from tan_ntm_tf.apps.topics.editing.edits import undone

    model = corrected(revision, undone(revision.model))
    save(revision, model, overwrite, f"Undid this: {revision.model.summary.edits[-1]}.")
    return model


def _start_keras() -> None:
    spare_memory()  # which costs no time when a model is only applied
    start_keras()
