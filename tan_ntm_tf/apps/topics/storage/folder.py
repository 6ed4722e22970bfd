"""A topic model's folder, which also holds the user's work: their edits, table and report."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from tan_ntm_tf.apps.outputs import is_read_only
from tan_ntm_tf.apps.saved import LOCK, Files, Format, Model, Saved, manifest_or_nothing, refusal
from tan_ntm_tf.apps.topics.model.summary import TopicSummary
from tan_ntm_tf.apps.topics.storage import companions
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import locked


class TopicFormat(Format[TopicSummary]):
    def save(
        self,
        model: Model,
        folder: Path,
        overwrite: bool = False,
        writers: companions.Writers | None = None,
    ) -> None:
        """Another model's table and report go with it. `writers` give this one's."""
        assert isinstance(model.summary, TopicSummary)
        with self._replacing(folder, model, writers or {}, overwrite):
            self.require_replaceable(folder, overwrite, model.summary)

    def update(
        self,
        saved: Saved[TopicSummary],
        model: Model,
        writers: companions.Writers,
        users_own: Collection[str],
        checksums: dict[str, str],
    ) -> None:
        """To an edited form of the `saved` model, unless its companions' `checksums` have changed.

        Those in `users_own` stay so, and no later fit replaces them unasked.
        """
        folder = saved.folder
        with self._replacing(folder, model, writers, overwrite=True, users_own=users_own):
            now = *self._read_manifest(folder), companions.checksums(folder)
            if repr(now) != repr((saved.files, saved.summary, checksums)):
                raise TanNtmError(f"{folder} changed meanwhile. Run the command again.")

    @contextmanager
    def _replacing(
        self,
        folder: Path,
        model: Model,
        writers: companions.Writers,
        overwrite: bool,
        users_own: Collection[str] = (),
    ) -> Iterator[None]:
        """The block runs when all is written out of sight, and may still refuse the change."""
        with self._saving(folder, model.parts(), overwrite) as files:
            try:
                prepared = companions.prepare(folder, writers)
                yield
                ours = {name: prepared[name] for name in prepared if name not in users_own}
                fields = asdict(model.summary) | {"companions": ours}
                companions.commit(folder, self._manifest(files, fields), prepared)
            finally:
                companions.tidy(folder)

    def require_replaceable(
        self, folder: Path, overwrite: bool, new: TopicSummary | None = None
    ) -> None:
        super().require_replaceable(folder, overwrite)
        companions.bring_back(folder)
        if not overwrite and manifest_or_nothing(folder).get("format") == self.name:
            self.require_work_safe(folder, new)
        _require_companions_writable(folder, overwrite)
        for name in [] if overwrite else companions.users_own(folder):
            raise refusal(folder, f"has a {name} that may hold your edits")

    def require_writable(self, folder: Path, overwrite: bool) -> None:
        super().require_replaceable(folder, overwrite)
        _require_companions_writable(folder, overwrite)

    def require_work_safe(self, folder: Path, new: TopicSummary | None) -> None:
        """A program that edits its topics may save over its last run's, but not over typed ones."""
        old, brought = self.summary(folder), new.edits if new else []
        loses_typed = any(edit.is_typed and edit not in brought for edit in old.edits)
        if loses_typed or (old.has_users_work and not (new and new.has_users_work)):
            raise refusal(folder, "has topics that you have named or edited")

    def _read_manifest(self, folder: Path) -> tuple[Files, TopicSummary]:
        found = super()._read_manifest(folder)
        companions.bring_back(folder)
        if companions.has_hidden(folder):  # a killed save leaves copies of the documents
            with suppress(TanNtmError, OSError), locked(folder / LOCK, "A save is under way."):
                companions.tidy(folder)
        return found


def _require_companions_writable(folder: Path, overwrite: bool) -> None:
    for name in [] if overwrite else companions.COMMANDS:
        if (folder / name).exists() and is_read_only(folder / name):
            raise refusal(folder, f"has a read-only {name}")


TOPIC_FOLDER = TopicFormat("topic model", "fit", TopicSummary)
