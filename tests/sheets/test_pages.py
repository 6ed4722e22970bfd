"""PDF and Word files in a folder."""

import gzip
import io
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.sheets import pages, read
from tan_ntm_tf.sheets.read import open_table, read_table

SPACES = nsdecls("w") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
PASSWORD = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
OFFICE_97 = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def pdf(*texts, trailer="", rotation=0):
    """A page for each text. pdfium finds the objects without an index."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(texts)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(texts)}>>"]
    for n, text in enumerate(texts):
        lines = " ".join(f"({line}) '" for line in text.split("\n"))
        stream = f"BT /F 12 Tf 14 TL 72 720 Td {lines} ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Rotate {rotation}"
            f"/Contents {4 + 2 * n} 0 R/Resources<</Font<</F {font}>>>>>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>".encode("cp1252")


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


def word(body="", footnote=""):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {SPACES}>{body}</w:body>"))
    document.sections[0].header.paragraphs[0].text = "A running header"
    if footnote:
        xml = f"<w:footnotes {SPACES}><w:footnote>{paragraph(footnote)}</w:footnote></w:footnotes>"
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode())
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(content := io.BytesIO())
    return content.getvalue()


def with_part(content, name, chunks):
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for other in set(old.namelist()) - {name}:
            new.writestr(other, old.read(other))
        with new.open(name, "w") as part:
            part.writelines(chunks)
    return result.getvalue()


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        return tmp_path / "in"

    return fill


@pytest.fixture
def text_of(folder):
    return lambda name, content: read_table(folder({name: content})).rows[0][-1]


def test_each_file_is_a_row_and_lock_files_are_none(folder, capsys):
    files = {
        "a.PDF": pdf("Café crème\nsecond line", "next page"),
        "b.txt": b"plain",
        "c.pdf.gz": gzip.compress(pdf("packed and turned", rotation=90)),
        "d/Notes.DOCX": word(paragraph("Привет")),
        "d/~$Notes.DOCX": b"\x05Owner",
    }
    assert read_table(folder(files)).rows == [
        ["a.PDF", "", "Café crème\nsecond line\nnext page"],
        ["b.txt", "", "plain"],
        ["c.pdf.gz", "", "packed and turned"],
        ["d/Notes.DOCX", "d", "Привет"],
    ]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("an exam-\nple", "an example"),
        ("in-\ncompre-\nhensible", "incomprehensible"),
        ("soft\xad\nly", "softly"),
        ("Anglo-\nSaxon COVID-\n19", "Anglo-Saxon COVID-19"),
        ("Well-known and well-\nknown", "Well-known and well-known"),
        ("a dash -\nhere", "a dash -\nhere"),
    ],
)
def test_a_word_that_a_line_end_broke_is_whole(text_of, printed, text):
    assert text_of("a.pdf", pdf(printed)) == text


def test_running_lines_go_only_from_the_edges_of_many_pages(text_of):
    bodies = [f"{name} starts\nAnnual report\n{name} ends" for name in ("Ann", "Bo", "Cy")]
    printed = [f"Annual report\n{body}\nPage {n} of 11" for n, body in enumerate(bodies, start=9)]
    assert text_of("a.pdf", pdf(*printed)) == "\n".join(bodies)
    assert text_of("a.pdf", pdf(*printed[:2])) == "\n".join(printed[:2])


def table(*cells):
    return f"<w:tbl><w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr></w:tbl>"


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


BOX = f"<w:txbxContent>{paragraph('box')}</w:txbxContent>"
BODIES = {
    "tables": (
        paragraph("a") + table(paragraph("b"), table(paragraph("c"))) + paragraph("d"),
        "a\nb\nc\nd",
    ),
    "tracked changes": (
        f"<w:p><w:moveFrom>{run('moved')}</w:moveFrom>{run('a ')}<w:ins>{run('new ')}</w:ins>"
        f"<w:del><w:r><w:delText>old</w:delText><w:br/></w:r></w:del>"
        f"<w:moveTo>{run('moved')}</w:moveTo></w:p>",
        "a new moved",
    ),
    "links": (
        f"<w:p>{run('see ')}<w:hyperlink>{run('this ')}</w:hyperlink>"
        f"<w:r><w:instrText>REF _Ref1</w:instrText></w:r>{run('figure')}</w:p>",
        "see this figure",
    ),
    "content controls": (
        control(paragraph("block"))
        + f"<w:p>{run('in')}{control(run('line'))}</w:p>"
        + control(paragraph("Click here"), "<w:showingPlcHdr/>"),
        "block\ninline",
    ),
    "text box": (
        f"<w:p>{run('a')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
        f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>{run('b')}</w:p>",
        "a\nbox\nb",
    ),
    "marks": (
        "<w:p><!-- note --><w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br w:type='page'/><w:t>e</w:t>"
        "<w:noBreakHyphen/><w:t>mail</w:t><w:softHyphen/><w:t>ing</w:t></w:r></w:p>",
        "a\tb\ne-mailing",
    ),
}


@pytest.mark.parametrize(("body", "text"), BODIES.values(), ids=BODIES)
def test_word_gives_the_final_text_in_order(text_of, body, text):
    assert text_of("a.docx", word(body)) == text


def test_footnotes_follow_the_body(text_of):
    assert text_of("a.docx", word(paragraph("body"), footnote="note")) == "body\nnote"


def test_each_kind_of_trouble_is_told_once_with_its_files(folder, capsys):
    sound = word(paragraph("sound"))
    files = {
        "blank.docx": word(),
        "blank.txt": b"\r\n",
        "cut.docx": sound[:2000],
        "cut.pdf": pdf("text")[:100],
        "garbled.docx": with_part(sound, "word/document.xml", [b"<w:doc"]),
        "hollow.docx": with_part(sound, "word/document.xml", [b"<other/>"]),
        "locked.docx": OFFICE_97 + "EncryptedPackage".encode("utf-16-le"),
        "locked.pdf": pdf("text", trailer=PASSWORD),
        "new.docx": b"",
        "old.DOC": OFFICE_97,
        "renamed.docx": OFFICE_97,
        "scan.pdf": pdf("", ""),
        "sound.docx": sound,
    } | {f"z{n}.png": b"\0" for n in range(7)}
    found = open_table(folder(files))
    empty = ["blank.docx", "blank.txt", "new.docx", "scan.pdf"]
    for _ in range(2):
        assert list(found.rows) == [*([name, ""] for name in empty), ["sound.docx", "sound"]]
    starts = [
        "Skipped cut.docx, cut.pdf, garbled.docx, hollow.docx, for being damaged",
        "Skipped locked.docx, locked.pdf, for needing a password",
        "Skipped old.DOC, renamed.docx, for being in an older",
        "Skipped z0.png, z1.png, z2.png, z3.png, z4.png and 2 more, for not being",
        "Found no text in blank.docx, blank.txt, new.docx. Add text",
        "Found no text in scan.pdf. A scan needs OCR",
    ]
    for line, start in zip(capsys.readouterr().err.splitlines(), starts, strict=True):
        assert line.startswith(f"Warning: {start}")


def test_a_file_is_parsed_once(folder, monkeypatch):
    parsed = []
    monkeypatch.setitem(read.PAGE_READERS, ".pdf", lambda path: parsed.append(path) or "text")
    found = open_table(folder({"a.pdf": b""}))
    assert list(found.rows) == list(found.rows) == [["a.pdf", "text"]]
    assert len(parsed) == 1


def test_a_docx_that_unpacks_past_the_limit_is_refused_unread(text_of, monkeypatch):
    content = with_part(word(), "word/document.xml", [b" " * 10**6] * 210)
    monkeypatch.delattr(docx, "Document")
    with pytest.raises(TanNtmError, match=r"a\.docx grows by over 200 MB"):
        text_of("a.docx", content)


@pytest.mark.parametrize("millions", [6, 12])
def test_a_docx_with_too_much_text_is_refused(text_of, millions):
    xml = f"<w:document {SPACES}><w:body>{paragraph('word ' * 200_000 * millions)}</w:body>"
    content = with_part(word(), "word/document.xml", [xml.encode(), b"</w:document>"])
    with pytest.raises(TanNtmError, match=r"a\.docx has over 5,000,000 characters.*Split it"):
        text_of("a.docx", content)


def test_a_pdf_is_refused_at_the_page_that_passes_the_limit(text_of, monkeypatch):
    seen = []
    monkeypatch.setattr(pages, "MAX_CHARACTERS", 15)
    monkeypatch.setattr(pages, "tidy", lambda text: seen.append(text) or text)
    with pytest.raises(TanNtmError, match=r"a\.pdf has over"):
        text_of("a.pdf", pdf(*["ten chars."] * 5))
    assert len(seen) == 2


@pytest.mark.parametrize("name", ["a.pdf", "a.DOCX"])
def test_a_single_file_is_pointed_to_its_folder(folder, name):
    with pytest.raises(TanNtmError, match=r"only one document\. Give the folder"):
        read_table(folder({name: b""}) / name)


def one_page(resources, stream, annotations="", catalog=""):
    page = (
        f"/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F {resources}>>>>{annotations}"
    )
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R{page}>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        "<</Type/Annot/Subtype/Widget/FT/Tx/F 4/T(a)/V(It was late)/DA(/F 9 Tf)/Rect[9 9 200 50]>>",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


def test_a_forms_answers_are_read_and_a_font_without_a_character_map_is_named(tmp_path, capsys):
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    fields = f"/AcroForm<</Fields[5 0 R]/DR<</Font<</F {font}>>>>>>"
    question = "BT /F 12 Tf 72 720 Td (What happened?) Tj ET"
    (tmp_path / "form.pdf").write_bytes(one_page(font, question, "/Annots[5 0 R]", fields))
    glyphs = "<</Type/Font/Subtype/CIDFontType2/BaseFont/X/CIDToGIDMap/Identity>>"
    unmapped = (
        f"<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[{glyphs}]>>"
    )
    garbled = "BT /F 12 Tf 72 720 Td <0037004b0048> Tj ET"
    (tmp_path / "garbled.pdf").write_bytes(one_page(unmapped, garbled))
    assert read_table(tmp_path).rows == [["form.pdf", "What happened?\nIt was late"]]
    assert "garbled.pdf, for having a font without a character map" in capsys.readouterr().err
