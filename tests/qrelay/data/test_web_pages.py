from qrelay.data.documents import strip_markup


def test_a_pages_text_is_what_an_assessor_sees():
    page = """<title>Tab</title><p>Area: <math><mi>x</mi></math><p hidden>Spam</p>
    <svg><text>Map</text></svg><noframes><p>No &lt;frames&gt;</p></noframes>"""

    assert strip_markup(page) == "Area: x\nMap\nNo <frames>"
