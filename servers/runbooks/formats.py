"""Markdown, text, PDF and Word files, each cut into sections at its headings."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rootcall.files.text import read_bytes, read_text, suffix_of
from rootcall.schema.errors import FileError
from rootcall.schema.knowledge import Passage
from rootcall.servers.runbooks.frontmatter import FrontMatter, may_restrict, parse_front_matter, split_front_matter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from pypdf import PdfReader

_TEXT_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst")
SUFFIXES = (*_TEXT_SUFFIXES, ".pdf", ".docx", ".doc")
# A thousand-page manual is about 3 MiB of text; pictures make the file itself far larger.
MAX_TEXT_BYTES = 8 * 2**20
MAX_FILE_BYTES = 128 * 2**20

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)

# A level of 0 is text before any heading, or under a label that is not the document's own, such as a page number.
Block = tuple[int, str, str]  # level, heading, text


def _sidecar_of(path: Path) -> Path:
    """Front matter for a file that cannot hold any."""
    spellings = [path.with_name(name) for name in sidecar_names(path.name)]
    return next((spelling for spelling in spellings if spelling.exists()), spellings[0])


def sidecar_names(name: str) -> list[str]:
    return [name + ".yaml", name + ".yml"]


def read_file(path: Path) -> tuple[FrontMatter, str | None, list[Passage]]:
    """A file's front matter, its first heading if that is the top one, and its sections."""
    suffix = suffix_of(path)
    if suffix in _TEXT_SUFFIXES:
        meta, body = split_front_matter(path, _read_source(path))
        if _sidecar_of(path).exists():
            raise FileError(path, "a text file's front matter cannot be in a file beside it.", "Move it to the top.")
        blocks = list(_markdown(body))
    elif suffix == ".doc":
        raise FileError(path, "the old Word format cannot be read.", "Save it as .docx.")
    else:
        sidecar = _sidecar_of(path)
        meta = parse_front_matter(sidecar, _read_source(sidecar) if sidecar.exists() else "")
        blocks = _pdf(path) if suffix == ".pdf" else _word(path)
        if sum(len(text) for _, _, text in blocks) > MAX_TEXT_BYTES:
            raise FileError(path, f"holds more than {MAX_TEXT_BYTES // 2**20} MiB of text.", "Split it.")
    headings = [(level, heading) for level, heading, _ in blocks if level]
    top = headings[0][1] if headings and all(headings[0][0] < level for level, _ in headings[1:]) else None
    return meta, top, list(_sections(blocks, skip_top=top is not None))


def may_be_restricted(path: Path) -> bool:
    """Whether a file that cannot be read might have been meant for a few."""
    try:
        return _sidecar_of(path).exists() or (suffix_of(path) in _TEXT_SUFFIXES and may_restrict(_read_source(path)))
    except FileError:
        return False  # it says nothing about itself, so the base's access is all there is


def _read_source(path: Path) -> str:
    return re.sub(r"\r\n?", "\n", read_text(path, MAX_TEXT_BYTES).removeprefix("\ufeff"))


def _sections(blocks: list[Block], skip_top: bool) -> Iterator[Passage]:
    trail: list[tuple[int, str]] = []
    for level, heading, text in blocks:
        if level:
            trail = [*(above for above in trail if above[0] < level), (level, heading)]
        label = " > ".join(name for _, name in trail[skip_top:]) if level else heading
        if text.strip():
            yield Passage(heading=label, text=text.strip("\n").rstrip())


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])


def _markdown(body: str) -> Iterator[Block]:
    body = _COMMENT.sub("", body)
    lines = body.split("\n")
    tokens = _markdown_parser().parse(body)
    level, heading, start = 0, "", 0
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            yield level, heading, "\n".join(lines[start : token.map[0]])
            level, heading, start = int(token.tag[1]), tokens[index + 1].content, token.map[1]
    yield level, heading, "\n".join(lines[start:])


def _pdf(path: Path) -> list[Block]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file
    try:
        reader = pypdf.PdfReader(io.BytesIO(read_bytes(path, MAX_FILE_BYTES)))
        pages = [page.extract_text().encode(errors="replace").decode() for page in reader.pages]
        bookmarks = _bookmarks(reader, reader.outline)
    # On a damaged file pypdf also raises whatever its parser tripped over.
    except (pypdf.errors.PyPdfError, pypdf.errors.DependencyError, ValueError, LookupError, TypeError, AttributeError,
            RecursionError, NotImplementedError):  # fmt: skip
        raise FileError(path, "not a readable PDF.", "Export it again, without a password.") from None
    if not any(page.strip() for page in pages):
        raise FileError(path, "the PDF holds no text.", "If it is a scan, run it through OCR first.")
    blocks: list[Block] = []
    heading = ""
    for number, page in enumerate(pages):
        titles = "|".join(re.escape(title) for at, title in bookmarks if at == number)
        pieces = re.split(rf"^\s*({titles})[ \t]*$", page, flags=re.MULTILINE) if titles else [page]
        for title, text in zip([heading, *pieces[1::2]], pieces[::2], strict=True):
            heading = title
            blocks.append((0, f"{title} (page {number + 1})" if title else f"Page {number + 1}", text))
    return blocks


def _bookmarks(reader: "PdfReader", outline: object) -> list[tuple[int | None, str]]:
    from pypdf.generic import Destination

    if isinstance(outline, list):
        return [bookmark for entry in outline for bookmark in _bookmarks(reader, entry)]
    if isinstance(outline, Destination) and outline.title and outline.title.strip():
        return [(reader.get_destination_page_number(outline), outline.title.strip())]
    return []


def _word(path: Path) -> list[Block]:
    import docx
    from docx.opc.exceptions import OpcError
    from docx.table import Table

    content = io.BytesIO(read_bytes(path, MAX_FILE_BYTES))
    blocks: list[tuple[int, str, list[str]]] = [(0, "", [])]
    try:
        if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > MAX_FILE_BYTES:
            raise FileError(path, f"unpacks to more than {MAX_FILE_BYTES // 2**20} MiB.", "Split it.")
        for item in docx.Document(content).iter_inner_content():
            if isinstance(item, Table):
                blocks[-1][2].append("\n".join(" | ".join(cell.text for cell in row.cells) for row in item.rows))
            elif item.text.strip():
                if style := re.fullmatch(r"Title|Heading (\d)", (item.style and item.style.name) or ""):
                    blocks.append((int(style[1] or 0) + 1, item.text.strip(), []))
                else:
                    blocks[-1][2].append(item.text)
    except (zipfile.BadZipFile, OpcError, LookupError, ValueError, SyntaxError, RuntimeError):
        raise FileError(path, "not a readable Word file.", "Save it again as .docx, without a password.") from None
    return [(level, heading, "\n\n".join(paragraphs)) for level, heading, paragraphs in blocks]
