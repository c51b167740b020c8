import io
import os

import numpy as np
import pytest
from PIL import Image, ImageOps

from qrelay.formats.media import pages
from qrelay.formats.media.images import convert_image
from qrelay.formats.media.isolation import run_isolated
from qrelay.formats.media.pages import MediaError
from qrelay.formats.media.pdfs import convert_pdf
from tests.support.media import pdf, picture, read_colour


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF"])
def test_every_kind_of_image_keeps_its_colour(format):
    assert read_colour(convert_image(picture("blue", format=format)).image) == "blue"


def test_a_photograph_is_turned_upright_and_shrunk_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "a perfect match"})

    page = convert_image(picture(size=(2800, 100), format="JPEG", exif=exif))

    assert (page.width, page.height) == (50, 1400)
    assert b"perfect" not in page.image


def test_sixteen_bit_grey_stays_grey():
    page = convert_image(picture(2**15, mode="I;16"))

    assert Image.open(io.BytesIO(page.image)).getpixel((5, 5))[0] == pytest.approx(128, abs=3)


@pytest.mark.parametrize("rotate", [0, 90])
def test_the_boxes_of_a_pages_words_cover_its_ink(rotate):
    [page] = convert_pdf(pdf("The sluice shuts\nat high water", rotate=rotate))

    ink = np.array(ImageOps.invert(Image.open(io.BytesIO(page.image)).convert("L"))) > 128
    assert set(page.text.split()) == {"The", "sluice", "shuts", "at", "high", "water"}
    assert len(page.boxes.split()) == 6
    for box in page.boxes.split():
        left, top, width, height = map(int, box.split(","))
        word = ink[top - 1 : top + height + 1, left - 1 : left + width + 1]
        assert word.any()
        word[:] = False
    assert not ink.any()


def test_a_hyphenated_word_is_joined():
    [page] = convert_pdf(pdf("The water-\nwheel turns"))

    assert page.text == "The waterwheel turns"
    assert len(page.boxes.split()) == 3


def test_late_pages_keep_their_text(monkeypatch):
    monkeypatch.setattr(pages, "PDF_PAGE_IMAGES", 1)

    converted = convert_pdf(pdf("One", "Two"))

    assert [(bool(page.image), page.text) for page in converted] == [(True, "One"), (False, "Two")]


def test_a_pdf_that_is_slow_to_draw_is_given_up_and_the_next_is_converted(monkeypatch):
    heavy = pdf(") Tj ET " + "0 0 m 612 792 l 0 792 l 612 0 l B* " * 50_000 + "BT (")
    monkeypatch.setattr(pages, "PDF_SECONDS", 0.3)

    with pytest.raises(MediaError, match=r"over 0\.3 seconds"):
        convert_pdf(heavy)

    monkeypatch.undo()
    assert convert_pdf(pdf("Light"))[0].text == "Light"


def test_a_crash_of_the_converter_is_one_files_problem():
    with pytest.raises(MediaError, match="is damaged"):
        run_isolated(os._exit, 1)

    assert convert_pdf(pdf("Whole"))[0].text == "Whole"


@pytest.mark.parametrize(
    ("convert", "content", "message"),
    [
        (convert_image, b"<svg onload='x()'/>", "is not a PDF or an image"),
        (convert_image, picture(size=(400, 300))[:200], "damaged"),
        (convert_image, picture(1, size=(9000, 8000), mode="1"), "64 million pixels"),
        (convert_pdf, b"%PDF-1.4\nand no more", "damaged"),
        (convert_pdf, pdf(*"x" * 1001), "1,000 pages"),
    ],
    ids=range(5),
)
def test_what_cannot_be_shown_says_why(convert, content, message):
    with pytest.raises(MediaError, match=message):
        convert(content)
