"""Parse topics in TREC's SGML, whose tags need not be closed, and in the later tracks' XML.

One lenient parser reads both. It never expands the entities that a file defines.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from qrelay.formats.io.text import unescape

_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]{0,60})((?:\s+[\w:.-]+\s*=[^<>]{0,500})?)\s*/?>")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_LABELS = {
    "num": re.compile(r"Number\b\s*:?", re.IGNORECASE),
    "title": re.compile(r"Topic\s*:", re.IGNORECASE),
    "desc": re.compile(r"Description\s*(:|$)", re.IGNORECASE | re.MULTILINE),
    "narr": re.compile(r"Narrative\s*(:|$)", re.IGNORECASE | re.MULTILINE),
}
_RECORD_NAMES = ("top", "topic", "query")
# HTML inside a field, with the text that stands for each tag.
_FORMATTING = {
    **dict.fromkeys(["a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "code"], ""),
    **dict.fromkeys(["p", "br", "div", "ul", "ol", "li"], " "),
}
_MAX_DEPTH = 30


@dataclass
class _Element:
    name: str
    attributes: dict[str, str]
    content: "list[str | _Element]" = field(default_factory=list)

    def collect_text(self) -> str:
        return "".join(
            part if isinstance(part, str) else f" {part.collect_text()} " for part in self.content
        )


def parse_markup(text: str, record_name: str = "") -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each topic as a nested object, with the number of the line on which it starts.

    An attribute's key starts with `@`, and an element that is repeated gives a list.
    """
    text = _COMMENT_OR_CDATA.sub(_flatten, text)
    name = record_name.rpartition(".")[2].lower() or _find_record_name(text)
    line, previous = 1, 0
    for start, end in _find_records(text, name):
        line += text.count("\n", previous, start)
        previous = start
        root = _build_tree(text[start:end])
        own_text = _tidy("", " ".join(part for part in root.content if isinstance(part, str)))
        yield line, {**({"text": own_text} if own_text else {}), **_convert_children(root)}


def _flatten(match: re.Match[str]) -> str:
    """Replace a comment by its line breaks, and a CDATA section by its escaped text."""
    return "\n" * match[0].count("\n") if match[1] is None else html.escape(match[1])


def _find_record_name(text: str) -> str:
    """Name the element that holds a topic: a usual one, or else the first that is repeated."""
    counts = Counter(tag[2].lower() for tag in _TAG.finditer(text) if not tag[1])
    usual = [name for name in counts if name in _RECORD_NAMES]
    return next(iter(usual or (name for name in counts if counts[name] > 1)), "")


def _find_records(text: str, name: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each outermost element of a name. One left open ends at the next."""
    tags = [tag for tag in _TAG.finditer(text) if tag[2].lower() == name]
    can_nest = 2 * sum(bool(tag[1]) for tag in tags) == len(tags)
    start, depth = 0, 0
    for tag in tags:
        if depth and (not can_nest or (tag[1] and depth == 1)):
            yield start, tag.start()
            depth = 0
        if tag[1]:
            depth = max(0, depth - 1)
        else:
            start, depth = start if depth else tag.start(), depth + 1
    if depth:
        yield start, len(text)


def _build_tree(text: str) -> _Element:
    """Parse one record. An element that is never closed ends at the next tag."""
    parts = _TAG.split(text)[1:]
    tags = list(zip(parts[::4], map(str.lower, parts[1::4]), parts[2::4], parts[3::4], strict=True))
    closers = _pair_tags(tags)
    current = root = _Element("", _parse_attributes(tags[0][2]), [tags[0][3]])
    # The open elements, each with the index of its closing tag.
    stack = [(root, len(tags))]
    for index, (slash, name, attributes, after) in enumerate(tags[1:], 1):
        if slash and index == stack[-1][1]:
            stack.pop()
            current = stack[-1][0]
        elif name in _FORMATTING and current is not root:
            after = _FORMATTING[name] + after
        elif not slash:
            current = _Element(name, _parse_attributes(attributes))
            stack[-1][0].content.append(current)
            if closers.get(index, len(tags)) < stack[-1][1] and len(stack) < _MAX_DEPTH:
                stack.append((current, closers[index]))
        current.content.append(after)
    return root


def _pair_tags(tags: list[tuple[str, str, str, str]]) -> dict[int, int]:
    """Map the index of each opening tag to that of its closing tag, if it has one."""
    opened, closers = defaultdict[str, list[int]](list), {}
    for index, (slash, name, _, _) in enumerate(tags):
        if not slash:
            opened[name].append(index)
        elif opened[name]:
            closers[opened[name].pop()] = index
    return closers


def _parse_attributes(text: str) -> dict[str, str]:
    return {f"@{key.lower()}": unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(text)}


def _convert_children(element: _Element) -> dict[str, Any]:
    children = defaultdict[str, list[Any]](list)
    for child in element.content:
        if isinstance(child, _Element):
            # As in <field name="disease">.
            name = child.attributes.pop("@name", "") or child.name
            children[name].append(_convert(child))
    listed = {name: items if len(items) > 1 else items[0] for name, items in children.items()}
    return {**element.attributes, **listed}


def _convert(element: _Element) -> Any:
    """Convert an element to its text, or to an object if it has attributes or only children."""
    texts = [part for part in element.content if isinstance(part, str)]
    if len(texts) < len(element.content) and not any(map(str.strip, texts)):
        return _convert_children(element)
    text = _tidy(element.name, element.collect_text())
    return {"": text, **element.attributes} if element.attributes else text


def _tidy(name: str, text: str) -> str:
    text = text.strip()
    if name in _LABELS and (label := _LABELS[name].match(text)):
        text = text[label.end() :]
    return " ".join(unescape(text).split())
