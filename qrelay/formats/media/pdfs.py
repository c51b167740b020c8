"""Read a PDF's text, and render its pages with the place of each word."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from qrelay.formats.media import pages
from qrelay.formats.media.isolation import run_isolated
from qrelay.formats.media.pages import MediaError, Page, encode_page

_WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+")
# PDFium's marks for a hyphen at the end of a line.
_SOFT_HYPHEN = re.compile("[\x02\ufffe]\\s*")


def read_pdf_text(content: bytes) -> str:
    texts = (page.text for page in run_isolated(_read_pages, content, 0))
    return "\n\n".join(filter(None, texts))


def convert_pdf(content: bytes) -> list[Page]:
    return run_isolated(_read_pages, content, pages.PDF_PAGE_IMAGES)


def _read_pages(content: bytes, images: int) -> list[Page]:
    with _open_pdf(content) as pdf:
        return [_read_page(page, with_image=n < images) for n, page in enumerate(pdf)]


@contextmanager
def _open_pdf(content: bytes) -> Iterator[Any]:
    import pypdfium2 as pdfium

    try:
        with closing(pdfium.PdfDocument(content)) as pdf:
            if len(pdf) > pages.PDF_PAGES:
                raise MediaError(f"has more than {pages.PDF_PAGES:,} pages, which is the limit")
            pdf.init_forms()
            yield pdf
    except pdfium.PdfiumError as error:
        has_password = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        raise MediaError("has a password" if has_password else "is a damaged PDF") from error


def _read_page(page: Any, with_image: bool) -> Page:
    with closing(page), closing(page.get_textpage()) as characters:
        text, spans = _split_words(characters.get_text_range(errors="replace"))
        if not with_image:
            return Page(b"", 0, 0, text)
        with closing(page.render(scale=pages.IMAGE_SIDE / max(*page.get_size(), 1))) as bitmap:
            position = bitmap.get_posconv(page)
            boxes = " ".join(_find_box(characters, position, *span) for span in spans)
            return encode_page(bitmap.to_pil())._replace(text=text, boxes=boxes)


def _split_words(raw: str) -> tuple[str, list[tuple[int, int]]]:
    """Tidy a page's text, and give the offsets in `raw` of each word's first and last character.

    Offsets count UTF-16 code units, as PDFium does. A hyphenated word is joined, and has the
    offsets of its first part.
    """
    parts: list[str] = []
    spans = []
    end = offset = 0
    for word in _WORD.finditer(raw):
        gap, length = raw[end : word.start()], len(word[0].encode("utf-16-le")) // 2
        offset += len(gap)
        if not (parts and _SOFT_HYPHEN.fullmatch(gap)):
            parts.append("\n" if "\n" in gap else " ")
            spans.append((offset, offset + length - 1))
        parts.append(word[0])
        end, offset = word.end(), offset + length
    return "".join(parts[1:]), spans


def _find_box(characters: Any, position: Any, first: int, last: int) -> str:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    corners = []
    for offset in (first, last):
        index = FPDFText_GetCharIndexFromTextIndex(characters, offset)
        if index < 0:
            return "0,0,0,0"
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        corners += [position.to_bitmap(left, top), position.to_bitmap(right, bottom)]
    xs, ys = zip(*corners, strict=True)
    return f"{min(xs)},{min(ys)},{max(xs) - min(xs)},{max(ys) - min(ys)}"
