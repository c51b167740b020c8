"""The page that asks before a destructive action."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def ask_to_confirm(
    request: HttpRequest, question: str, consequences: list[str], button: str, back: str
) -> HttpResponse:
    """Render a page whose button posts the request's query to the same path."""
    context = {"question": question, "consequences": consequences, "button": button, "back": back}
    return render(request, "people/confirm.html", context)
