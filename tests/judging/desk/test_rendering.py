import re

from judging.desk.rendering import render_document
from judging.models import Document


def test_plain_text_stays_text_in_paragraphs():
    shown = render_document(Document(text="a < b & <b>c</b>\r\n\r\nsecond\nline"))

    assert shown == (
        '<p dir="auto">a &lt; b &amp; &lt;b&gt;c&lt;/b&gt;</p><p dir="auto">second\nline</p>'
    )


def test_lines_wrapped_by_a_machine_are_joined():
    line = "The miller opened the sluice as soon as the tide had turned and"

    assert f"{line} waited.\nNext" in render_document(Document(text=f"{line}\nwaited.\nNext"))


def test_a_very_long_paragraph_is_split_and_loses_nothing():
    for text in ("word " * 9000 + "end", "字" * 45_000):
        chunks = re.findall(r'<p dir="auto">(.*?)</p>', render_document(Document(text=text)))

        assert "".join(chunks) == text
        assert max(map(len, chunks)) <= 5001


def test_a_page_keeps_its_structure_and_nothing_else():
    page = """<html><head><title>T</title><style>p {}</style></head><body><h2 id="topic">Mills</h2>
<p class="notice" style="color: red" onclick="go()" data-start dir="rtl"><a href="/x">link</a></p>
<script>go()</script><img src="/y.png" alt="a mill"><form><button>Go</button></form>"""

    assert render_document(Document(text=page, is_html=True)).split("\n") == [
        "<h2>Mills</h2>",
        '<p dir="rtl"><a>link</a></p>',
        '<img alt="a mill">Go',
    ]
