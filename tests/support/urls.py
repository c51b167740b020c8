"""For walking through every URL of the site."""

from contextlib import contextmanager

from django.db import transaction
from django.urls import URLResolver


def every_url(resolver, namespace="", parameters=()):
    """Each URL's name, and the names of its parameters."""
    for entry in resolver.url_patterns:
        found = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from every_url(entry, inner, found)
        else:
            yield f"{namespace}{entry.name}", found


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
