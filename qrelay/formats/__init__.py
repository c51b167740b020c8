"""One set of readers for the pages, the command line and the library."""

from qrelay.formats.document_files import read_documents
from qrelay.formats.qrels_files import read_machine_labels, read_qrels
from qrelay.formats.run_sets import read_run, read_runs
from qrelay.formats.topic_files import read_topics

__all__ = [
    "read_documents",
    "read_machine_labels",
    "read_qrels",
    "read_run",
    "read_runs",
    "read_topics",
]
