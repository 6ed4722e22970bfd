"""Text files in which a line is no document: subtitles, chats, a web page or one e-mail."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from tan_ntm_tf.errors import TanNtmError

HEAD = 60  # lines
A_ROW_EACH = "Save it as CSV with a row for each {}."

TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\W?[AaPp]\.?\s?[Mm]\.?)?"
DAY = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?"
CUE = r"\d+:\d\d?(?::\d\d?)?[.,]\d+ ?(?:-->|,) ?\d+:\d|Dialogue: \d"
MESSAGE = "|".join(
    [
        rf"\W{{0,2}}{DAY},? (?:\w+ ?)??{TIME}(?:\]| [-–]) [^:]{{1,60}}: ",  # WhatsApp and Signal
        rf"\W{{0,2}}{TIME},? {DAY}\]? [^:]{{1,60}}: ",  # WhatsApp's web page
        rf"(?:{DAY} )?{TIME}\s+From .{{1,80}}:",  # Zoom
        rf"(?:\[(?:{DAY} )?{TIME}\]|\d\d:\d\d:\d\d)\s+(?:<[^<>]+>|[^:\d]{{1,40}}:)\s",  # IRC
        r"\d\d:\d\d\t[^\t]+\t",  # LINE
    ]
)
HEADER = (
    "(?:From|To|Subject|Date|Received|Return-Path|MIME-Version|Message-ID|Sent|Delivered-To):\\s"
)
# A speaker and a time on a line of their own, as Otter, YouTube, Slack and Discord give.
SPEAKER = r".{0,45}?\b\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?\s*$"
WEB_PAGE = r"\s*(?i:<!doctype html|<(?:html|head|body|table)\b)"

# What a file is, how its lines start, how many of the first must, and the remedy.
FORMATS = [
    ("subtitles", rf"WEBVTT|{CUE}", 1, A_ROW_EACH.format("speaker's turn")),
    ("a chat, such as WhatsApp exports", MESSAGE, 3, A_ROW_EACH.format("message")),
    ("a transcript or a chat", SPEAKER, 12, A_ROW_EACH.format("speaker's turn")),
    ("one e-mail", HEADER, 3, "Give an mbox file, or a folder of .eml files."),
    ("a web page", WEB_PAGE, 1, "Save its text as .txt, or its table as CSV."),
    ("XML", r"<\?xml ", 1, A_ROW_EACH.format("document")),
    ("RTF", r"\{\\rtf", 1, "Save it as .txt or .docx."),
    ("a calendar or an address book", "BEGIN:V(?:CALENDAR|CARD)", 1, A_ROW_EACH.format("entry")),
]


def require_lines(path: Path, lines: Iterable[str]) -> None:
    head = [line[:200] for line in islice(filter(str.strip, lines), HEAD)]
    for name, start, least, remedy in FORMATS:
        matches = [bool(re.match(start, line)) for line in head]
        # One such line among ordinary documents is chance, so a format must show at once.
        if any(matches[:4]) and sum(matches) >= least:
            raise TanNtmError(
                f"{path} looks like {name}, where a line is no document. {remedy} If each line is "
                "one after all, end the file's name in .tsv."
            )
