"""Parse topics in TREC's SGML, whose tags need not be closed, and in the later tracks' XML.

One lenient parser reads both. It never expands the entities that a file defines.
"""

import html
import re
from collections.abc import Iterator

from qrelay.data.topics import Subtopic, Topic
from qrelay.formats.io.text import unescape

_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]{0,40})((?:\s+[\w:.-]+\s*=[^<>]{0,500})?)\s*/?>")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_LABELS = {
    "num": re.compile(r"Number\b\s*:?", re.IGNORECASE),
    "title": re.compile(r"Topic\s*:", re.IGNORECASE),
    "desc": re.compile(r"Description\s*(:|$)", re.IGNORECASE | re.MULTILINE),
    "narr": re.compile(r"Narrative\s*(:|$)", re.IGNORECASE | re.MULTILINE),
}


def parse_markup(text: str) -> Iterator[tuple[int, Topic]]:
    """Yield each topic, with the number of the line on which it starts."""
    text = _COMMENT_OR_CDATA.sub(_flatten, text)
    names = (name for name in ("top", "topic") if re.search(rf"<{name}[\s>]", text, re.IGNORECASE))
    record = next(names, "query")
    starts = [
        tag.start() for tag in _TAG.finditer(text) if (tag[1], tag[2].lower()) == ("", record)
    ]
    line, previous = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", previous, start)
        previous = start
        yield line, _parse_topic(text[start:end])


def _flatten(match: re.Match[str]) -> str:
    """Replace a comment by its line breaks, and a CDATA section by its escaped text."""
    return "\n" * match[0].count("\n") if match[1] is None else html.escape(match[1])


def _parse_topic(text: str) -> Topic:
    (_, attributes, own_text), *elements = _scan_elements(text)
    fields = {name: content for name, _, content in reversed(elements)}

    def get_first(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    subtopics = [element for element in elements if element[0] == "subtopic"]
    description = get_first("desc", "description", "question")
    return Topic(
        id=attributes.get("number")
        or attributes.get("id")
        or get_first("num", "number", "qid", "id"),
        query=get_first("title", "query", "content") or own_text or description or get_first("url"),
        description=description,
        narrative=get_first("narr", "narrative"),
        categories={"type": attributes["type"]} if "type" in attributes else {},
        subtopics=tuple(
            Subtopic(own.get("number") or own.get("num") or str(position), content)
            for position, (_, own, content) in enumerate(subtopics, 1)
        ),
        reformulation=get_first("reformulation"),
    )


def _scan_elements(text: str) -> Iterator[tuple[str, dict[str, str], str]]:
    """Yield the name and attributes of each opening tag, and the text up to the next tag."""
    parts = _TAG.split(text)[1:]
    for slash, name, attributes, content in zip(*[iter(parts)] * 4, strict=True):
        if slash:
            continue
        name, content = name.lower(), content.strip()
        if name in _LABELS and (label := _LABELS[name].match(content)):
            content = content[label.end() :]
        pairs = _ATTRIBUTE.findall(attributes)
        values = {key.lower(): unescape("".join(value)) for key, *value in pairs}
        yield name, values, " ".join(unescape(content).split())
