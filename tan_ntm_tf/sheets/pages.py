"""The text of a PDF or Word file."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.lines import HARMLESS_BYTES, MAX_CHARACTERS, read_bytes, tidy

LOCKED = "for needing a password. Save a copy without one."
DAMAGED = "for being damaged or misnamed. Open each, and save it again as PDF or .docx."
UNMAPPED = "for having a font without a character map, which garbles the text. Run OCR on each."
OLD_FORMAT = "for being in an older or other format, such as .doc. Save each as .docx."

# pdfium puts this in place of a hyphen and the line's end after it.
LINE_END_HYPHEN = re.compile(r"\b(\w+)\x02(?=(\w*))")
COMPOUND = re.compile(r"\b(\w+)-(?=(\w+))")
SAMPLED = 50  # characters of a page
EDGE_LINES = 2  # at each end of a page, where a header or a footer may be
MIN_PAGES, MIN_SHARE = 3, 0.4  # under a half, as left and right pages have their own headers

OFFICE_97 = b"\xd0\xcf\x11\xe0"  # the container of a .doc, and of an encrypted .docx
DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError,  # in the archive
    AttributeError, KeyError, SyntaxError, ValueError,  # in its parts
)  # fmt: skip
MARKS = {"br": "\n", "cr": "\n", "p": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tracked removals, a text box's second copy, ruby readings, and formats with their tab stops.
NOT_TEXT = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
PROMPTS = "descendant::w:sdt[w:sdtPr/w:showingPlcHdr]"  # "Click or tap here to enter text."


class UnreadableError(Exception):
    """Its message completes "Skipped this file, …" with the cause and the remedy."""


def read_pdf(path: Path) -> str:
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    if not (content := read_bytes(path)):
        return ""

    is_unmapped: list[int] = []  # for a sample of each page's characters

    def pages(pdf: Any) -> Iterator[str]:
        for number in range(len(pdf)):
            if pdf.formenv:  # what was typed into a form's fields becomes part of the page
                with closing(pdf[number]) as page:
                    page.flatten()
            with closing(pdf[number]) as page:
                text = page.get_textpage()
                places = range(0, count := text.count_chars(), 1 + count // SAMPLED)
                is_unmapped.extend(pdfium.raw.FPDFText_HasUnicodeMapError(text, n) for n in places)
                yield tidy(text.get_text_bounded())

    try:
        with pdfium.PdfDocument(content) as pdf:
            pdf.init_forms()
            texts = list(_limited(path, pages(pdf)))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise UnreadableError(LOCKED if is_locked else DAMAGED) from error
    if is_unmapped.count(1) > len(is_unmapped) / 4:  # a formula's few symbols do no harm
        raise UnreadableError(UNMAPPED)
    return _rejoined("\n".join(_without_running_lines(texts)))


def _without_running_lines(texts: list[str]) -> Iterator[str]:
    """Headers, footers and page numbers recur at the pages' edges, with other digits."""
    pages = [_filled_lines(text) for text in texts]
    edges = [
        {n: re.sub(r"\d+", "0", line) for n, line in enumerate(page) if _is_at_edge(n, page)}
        for page in pages
    ]
    spread = Counter(key for edge in edges for key in set(edge.values()))
    often = max(MIN_PAGES, MIN_SHARE * len(pages))
    for page, edge in zip(pages, edges, strict=True):
        yield from (line for n, line in enumerate(page) if spread[edge.get(n, "")] < often)


def _is_at_edge(number: int, page: list[str]) -> bool:
    return not EDGE_LINES <= number < len(page) - EDGE_LINES


def _rejoined(text: str) -> str:
    """The hyphen stays in `COVID-19`, and in `well-known` if the text has that elsewhere."""
    compounds = set(COMPOUND.findall(text.lower()))

    def join(match: re.Match[str]) -> str:
        start, rest = match.groups()
        is_one_word = rest[:1].islower() and (start.lower(), rest.lower()) not in compounds
        return start if is_one_word else f"{start}-"

    return LINE_END_HYPHEN.sub(join, text).replace("\x02", "-")


def read_docx(path: Path) -> str:
    """With tracked changes accepted and the notes last, and without headers or comments."""
    import docx
    from docx.oxml.parser import parse_xml

    if not (content := read_bytes(path)):  # as Windows's "New Word document" makes it
        return ""
    if content.startswith(OFFICE_97):
        is_locked = "EncryptedPackage".encode("utf-16-le") in content
        raise UnreadableError(LOCKED if is_locked else OLD_FORMAT)
    try:
        # Pictures hardly grow, so this bounds the XML, which takes many times its size to parse.
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
        if unpacked - len(content) > HARMLESS_BYTES:
            raise _too_long(path, f"grows by over {HARMLESS_BYTES // 10**6} MB when unpacked")
        document = docx.Document(io.BytesIO(content))
        root = document.element.body
        for link in document.part.rels.values():
            if link.reltype.endswith(("/footnotes", "/endnotes")):
                root.append(parse_xml(link.target_part.blob))
        for prompt in root.xpath(PROMPTS):
            prompt.clear()
    except DAMAGE as error:
        if "Text node too long" in str(error):  # lxml's own limit is twice ours
            raise _too_long(path) from error
        raise UnreadableError(DAMAGED) from error
    return "\n".join(_filled_lines(tidy("".join(_limited(path, _pieces(root))))))


def _pieces(element: Any) -> Iterator[str]:
    """python-docx's own `text` leaves out insertions, content controls and text boxes."""
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name not in NOT_TEXT:
            if name == "txbxContent":  # it interrupts a paragraph
                yield "\n"
            yield from _pieces(child)
            yield MARKS.get(name, "")


def _filled_lines(text: str) -> list[str]:
    return [*filter(None, map(str.strip, text.split("\n")))]


def _limited(path: Path, pieces: Iterable[str]) -> Iterator[str]:
    length = 0
    for piece in pieces:
        if (length := length + len(piece)) > MAX_CHARACTERS:
            raise _too_long(path)
        yield piece


def _too_long(path: Path, cause: str = f"has over {MAX_CHARACTERS:,} characters") -> TanNtmError:
    return TanNtmError(
        f"{path} {cause}, which is the limit. Split it into chapters, or take it out of the folder."
    )
