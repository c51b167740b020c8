"""Find the elements that a page's own CSS hides.

This is no full cascade. Where rules may conflict an element counts as shown, because hiding text
that readers saw is the worse mistake.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_HIDING_VALUES = {"display": "none", "visibility": "hidden"}
# Each selector costs a pass over the page.
_MAX_SELECTORS = 1000
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
# One or two compound selectors of names, classes and ids. Longer ones can be slow to match.
_SHORT_SELECTOR = re.compile(r"[\w.#-]+(?:[\s>]+[\w.#-]+)?")


class Rule(NamedTuple):
    selectors: list[str]
    declarations: str
    # Within an at-rule, or in a sheet for other media.
    is_conditional: bool


def read_property(declarations: str, name: str) -> str | None:
    """Read the keyword that a `style` attribute or a rule gives to a property."""
    values = re.findall(rf"(?<![\w-]){name}\s*:\s*([\w-]+)", declarations, re.IGNORECASE)
    return values[-1].lower() if values else None


def find_hidden(tree: LexborHTMLParser) -> Iterator[LexborNode]:
    """Yield the elements with `display: none` or `visibility: hidden`."""
    rules = [rule for sheet in tree.css("style:not(noscript *)") for rule in _read_rules(sheet)]
    for name, hiding in _HIDING_VALUES.items():
        hidden = _match_hiding_rules(tree, rules, name)
        for element in tree.css(f"[style*={name} i]"):
            value = read_property(element.attrs.get("style") or "", name)
            if value == hiding:
                hidden[element.mem_id] = element
            elif value:
                hidden.pop(element.mem_id, None)
        yield from hidden.values()


def _read_rules(sheet: LexborNode) -> Iterator[Rule]:
    is_for_screens = (sheet.attrs.get("media") or "all").lower().startswith(("all", "screen"))
    depth = 0
    for block in _COMMENT.sub("", sheet.text()).split("}"):
        *preludes, declarations = block.split("{")
        depth += len(preludes)
        if preludes:
            selectors = [part.strip() for part in preludes[-1].rpartition(";")[2].split(",")]
            yield Rule(selectors, declarations, depth > 1 or not is_for_screens)
        depth = max(depth - 1, 0)


def _match_hiding_rules(
    tree: LexborHTMLParser, rules: list[Rule], name: str
) -> dict[int, LexborNode]:
    hiding: set[str] = set()
    showing: set[str] = set()
    for rule in rules:
        value = read_property(rule.declarations, name)
        if value == _HIDING_VALUES[name] and not rule.is_conditional:
            hiding.update(filter(_SHORT_SELECTOR.fullmatch, rule.selectors))
        elif value not in (None, _HIDING_VALUES[name]):
            # A bare element name is a reset, which loses to any class or id.
            showing.update(_widen(part) for part in rule.selectors if not part.isalnum())
    if not hiding or len(hiding) + len(showing) > _MAX_SELECTORS:
        return {}
    shown = _match(tree, showing)
    return {key: element for key, element in _match(tree, hiding).items() if key not in shown}


def _widen(selector: str) -> str:
    """Keep the last compound selector, up to its first pseudo-class or attribute."""
    return re.split(r"[:\[]", re.split(r"[\s>+~]", selector)[-1])[0]


def _match(tree: LexborHTMLParser, selectors: set[str]) -> dict[int, LexborNode]:
    matched = {}
    for selector in filter(None, selectors):
        try:
            matched.update({element.mem_id: element for element in tree.css(selector)})
        except SelectolaxError:
            continue  # Browsers skip an invalid selector too.
    return matched
