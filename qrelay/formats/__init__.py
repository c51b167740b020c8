"""Readers and writers of the file formats, shared by the web app, the commands and the library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from qrelay.formats.qrels.reader import read_machine_labels, read_qrels
from qrelay.formats.runs.reader import read_run, read_runs

if TYPE_CHECKING:
    from qrelay.formats.documents.reader import read_documents
    from qrelay.formats.topics.reader import read_topics

__all__ = [
    "read_documents",
    "read_machine_labels",
    "read_qrels",
    "read_run",
    "read_runs",
    "read_topics",
]


def __getattr__(name: str) -> Any:
    """Load the readers of topics and documents on first use, since scoring needs neither."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{name.removeprefix('read_')}.reader", __name__), name)
