"""E-mail, in an mbox file or as single messages. A message is a row."""

import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from email.message import EmailMessage
from pathlib import Path
from typing import IO

from tan_ntm_tf.sheets.lines import Source, detected, read_bytes, tidy
from tan_ntm_tf.sheets.table import Cell, Table, as_cell, as_text

# What starts a message in an mbox: a sender and C's form of a time, or from Thunderbird nothing.
SEPARATOR = re.compile(rb"From (\S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:\d\d|(- )?\r?$)")
BLOCKS = ("p", "div", "br", "li", "tr", "td", "h1", "h2", "h3", "h4", "blockquote")


def is_mbox(path: Path) -> bool:
    if not path.is_file():
        return False
    with Source(path).open() as file:
        return bool(SEPARATOR.match(file.readline(1000)))


def read_mbox(path: Path) -> Table:
    with Source(path).open() as file:
        rows = [_row(message) for message in _messages(file)]
    return Table(path, ["from", "date", "subject", "text"], rows)


def read_eml(path: Path) -> str:
    """Its subject, then its body."""
    *_, subject, body = _row(_parsed(read_bytes(path)))
    return f"{as_text(subject)}\n{body}".strip()


def _messages(file: IO[bytes]) -> Iterator[EmailMessage]:
    """`mailbox` takes only a path, and so no gzipped file."""
    lines: list[bytes] = []
    for line in file:
        if not SEPARATOR.match(line):
            lines.append(re.sub(rb"^>(>*From )", rb"\1", line))
        elif lines:
            yield _parsed(b"".join(lines))
            lines = []
    if lines:
        yield _parsed(b"".join(lines))


def _parsed(content: bytes) -> EmailMessage:
    return email.message_from_bytes(content, policy=email.policy.default)


def _row(message: EmailMessage) -> list[Cell]:
    sent = getattr(_header(message, "date"), "datetime", None)
    sender, subject = (as_cell(str(_header(message, name) or "")) for name in ("from", "subject"))
    return [sender, sent.isoformat(" ") if sent else None, subject, as_cell(_body(message))]


def _header(message: EmailMessage, name: str) -> object:
    try:
        return message[name]
    except (ValueError, IndexError, AttributeError, TypeError):  # as the parser fails on junk mail
        return None


def _body(message: EmailMessage) -> str:
    """Without attachments, and as plain text."""
    if (part := message.get_body(("plain", "html"))) is None:
        return ""
    content = bytes(part.get_payload(decode=True) or b"")
    try:
        text = content.decode(part.get_content_charset("utf-8"))
    except (LookupError, UnicodeError):  # old mail often names no encoding, or a wrong one
        text = content.decode(detected(content) or "utf-8", "replace")
    return tidy(_visible(text) if part.get_content_subtype() == "html" else text).strip()


def _visible(html: str) -> str:
    from lxml import etree

    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return ""
    etree.strip_elements(root, "head", "style", "script", etree.Comment, with_tail=False)
    for block in root.iter(*BLOCKS):
        block.tail = f"\n{block.tail or ''}"
    pieces: Iterable[str] = root.itertext()
    return "".join(pieces)
