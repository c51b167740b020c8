"""Readers and writers of the file formats, shared by the web app, the commands and the library."""

from qrelay.formats.documents.reader import read_documents
from qrelay.formats.qrels.reader import read_machine_labels, read_qrels
from qrelay.formats.runs.reader import read_run, read_runs
from qrelay.formats.topics.reader import read_topics

__all__ = [
    "read_documents",
    "read_machine_labels",
    "read_qrels",
    "read_run",
    "read_runs",
    "read_topics",
]
