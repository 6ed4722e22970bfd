"""The table of mentions, for the commands that write one."""

from pathlib import Path
from typing import TYPE_CHECKING

from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.cli import shell
from tan_ntm_tf.errors import TanNtmError, say, warn
from tan_ntm_tf.sheets.documents import Documents

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.report.mentions_table import Mentions


def claim_mentions(
    path: Path | None, overwrite: bool, source: Path, *others: Path
) -> Output | None:
    """`others` are what else the command writes. Either command may replace the other's table."""
    if path and path.resolve() in (other.resolve() for other in others):
        raise TanNtmError(f"This command already uses {path}. Give --mentions another file.")
    return (
        shell.claim_table(path, "transform --mentions", overwrite, source, "--mentions")
        if path
        else None
    )


def write_mentions(
    output: Output, model: "Fitted", documents: Documents, mentions: "Mentions", tone: bool | None
) -> None:
    from tan_ntm_tf.apps.topics.model.tone import judge_or_note

    judge, note = judge_or_note(model.summary, tone)
    if note:
        warn(note)
    say(f"Quoting {len(mentions):,} mentions")
    with shell.writing(output) as draft:
        rows = mentions.rows(model, documents.each_text(), documents.given_ids, judge)
        mentions.write(draft, rows)
