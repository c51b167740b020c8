import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from judging.desk.rendering import render_document
from judging.models import Document

ARABIC = "iPhone هو هاتف ذكي من شركة أبل"


def render(text, title="", is_html=True):
    return render_document(Document(title=title, text=text, is_html=is_html))


def words(page):
    return LexborHTMLParser(render(page)).body.text(separator=" ").split()


def direction_of(selector, rendered):
    element = LexborHTMLParser(rendered).css_first(selector)
    while "dir" not in element.attrs:
        element = element.parent
    return element.attrs["dir"].lower()


def test_plain_text_stays_text_in_paragraphs():
    shown = render("a < b & <b>c</b>\r\n\r\nsecond\nline", "<i>", is_html=False)

    assert shown == (
        '<h2 dir="ltr">&lt;i&gt;</h2><div class="text plain">'
        '<p dir="ltr">a &lt; b &amp; &lt;b&gt;c&lt;/b&gt;</p><p dir="ltr">second\nline</p></div>'
    )


def test_lines_wrapped_by_a_machine_are_joined():
    line = "The miller opened the sluice as soon as the tide had turned and"

    assert f"{line} waited.\nNext" in render(f"{line}\nwaited.\nNext", is_html=False)


def test_a_very_long_paragraph_is_split_and_loses_nothing():
    for text in ("word " * 9000 + "end", "字" * 45_000):
        chunks = re.findall(r'<p dir="ltr">(.*?)</p>', render(text, is_html=False))

        assert "".join(chunks) == text
        assert max(map(len, chunks)) <= 5001


def test_a_page_keeps_its_structure_and_nothing_else():
    page = """<html><head><style>p {}</style></head><body><h2 id="topic">Mills</h2>
<p class="notice" style="color: red" onclick="go()" data-start dir="rtl"><a href="/x">link</a></p>
<script>go()</script><img src="/y.png" alt="a mill"><form><button>Go</button></form>"""

    assert render(page).split("\n") == [
        '<div class="text web" dir="ltr"><h2>Mills</h2>',
        '<p dir="rtl"><a>link</a></p>',
        '<img alt="a mill">Go</div>',
    ]


@pytest.mark.parametrize(
    ("stored", "shown"),
    [("", ["A <b>"]), ("A <b>", ["A <b>"]), ("Other", ["Other", "A <b>"])],
)
def test_a_pages_title_is_shown_once(stored, shown):
    rendered = render("<svg><title>Icon</title></svg><title> A\n&lt;b></title><p>Text", stored)

    assert [heading.text() for heading in LexborHTMLParser(rendered).css("h2")] == shown


@pytest.mark.parametrize(
    ("page", "direction"),
    [
        ('<html dir="RTL"><p>Latin words', "rtl"),
        ('<html dir="ltr"><body dir="rtl"><p>Latin words', "rtl"),
        ('<div style="direction: rtl"><p>Latin words', "rtl"),
        ('<span dir="rtl"><p>Latin words', "rtl"),
        (f'<html dir="ltr"><p>{ARABIC}', "ltr"),
        (f"<div>{'English words ' * 20}<p>{ARABIC}", "rtl"),
        (f'<form dir="rtl"><p dir="auto">{ARABIC}', "rtl"),
        (f"<div>{ARABIC * 9}<p>سلام is the word for peace", "ltr"),
        (f"<p>{ARABIC}<table><td>{'English words ' * 20}", "rtl"),
        ('<main dir="rtl"><p>Latin words', "rtl"),
        (f"<div>{ARABIC}<p>2024", "rtl"),
    ],
)
def test_a_paragraph_takes_the_pages_direction_or_else_that_of_its_words(page, direction):
    assert direction_of("p", render(page)) == direction


def test_plain_text_and_titles_take_the_direction_of_their_words():
    rendered = render(ARABIC, ARABIC, is_html=False)

    assert direction_of("h2", rendered) == direction_of("p", rendered) == "rtl"


@pytest.mark.parametrize(
    "page",
    [
        "seen <p hidden>unseen <b hidden>too</b></p>",
        "seen <p style='color: red; DISPLAY : None !important'>unseen",
        "seen <p style='visibility:hidden'>unseen",
        "seen <dialog>unseen</dialog><noembed><p>unseen</noembed><datalist><option>unseen",
        "<style>p {display: block} /* a */ .a, #b i {display: none}</style>"
        "seen <p class=a>unseen<p id=b><i>unseen",
        "<style>.tab {display: none} .tab.on {display: block}</style>"
        "<p class=tab>unseen<p class='tab on'>seen",
        "<style>p {display: none}</style><p>unseen<p style='display: block'>seen",
        "<style>@media print { i {color: red} p {display: none} } b {display: none}</style>"
        "<p>seen<b>unseen",
        "<style media=print>p {display: none}</style><p>seen",
        "<style>..a, p:: {display: none} }}{</style><p>seen",
        "<style>body {display: none}</style><body hidden>seen",
        "<p aria-hidden=true hidden=until-found>seen",
        "<frameset><frame src=a><noframes><body><p>seen</p></body></noframes></frameset>",
        "<svg><style>a {}</style><defs><text>unseen</text></defs><g><text>se<tspan>en</text></svg>",
        "<svg><foreignObject><p>seen</p></foreignObject></svg>",
        "<math><semantics><mi>seen</mi><annotation>unseen</annotation></semantics></math>",
        "seen<!-- unseen",
        "seen<script>unseen",
    ],
)
def test_a_page_shows_the_text_that_a_browser_would(page):
    assert words(page) == ["seen"]


def test_a_formula_keeps_its_layout():
    formula = '<math display="block"><mfrac><mi>x</mi><mn>2</mn></mfrac></math>'

    assert formula in render(formula.replace("<mi>", '<mi href="/x" onclick="go()">'))


TAGS = """math mtext mi mglyph annotation-xml svg foreignObject text title style table td form
    noframes noscript textarea xmp plaintext template select frameset div p a details"""
PIECES = [
    *(f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")),
    *("<!--", "-->", "<![CDATA[", "]]>", '<img alt="', '">', "<p hidden>", ARABIC),
    *("<img src=x onerror=go()>", "&lt;img src=x onerror=go()&gt;", "<script>go()</script>"),
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=4, max_size=20).map("".join))
def test_no_markup_turns_active_when_a_browser_parses_it_again(page):
    for element in LexborHTMLParser(render(page)).css(".text *"):
        assert element.tag not in ("script", "style", "svg", "form", "textarea", "mglyph")
        assert set(element.attributes) <= {"dir", "alt", "open"}
