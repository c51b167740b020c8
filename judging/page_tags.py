"""Template tags that every page may use."""

from django import template
from django.utils.html import format_html, format_html_join

from judging.kinds import kind_of
from judging.kinds.measures import find_ad_hoc_measure, name_measure

register = template.Library()
register.filter("kind", kind_of)
register.filter("measure", name_measure)
register.filter("ad_hoc_measure", find_ad_hoc_measure)


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, address: str, exact: bool = False) -> str:
    """Render a link of the campaign's menu, marked as current if the page is under it."""
    path = context.request.path
    is_current = bool(address) and (path == address if exact else path.startswith(address))
    state = "page" if is_current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, state, label)


@register.simple_tag(takes_context=True)
def query_fields(context: template.RequestContext, *left_out: str) -> str:
    """Render the query string as hidden fields, so that a GET form keeps the page's choices."""
    kept = (field for field in context.request.GET.items() if field[0] not in left_out)
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"
