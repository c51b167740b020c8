"""Previews and summaries of input files, for `qrelay inspect` and for imports."""

from qrelay.formats.inspection.descriptions import (
    Description,
    check_pooled_text,
    collect_pooled_documents,
    compare_topics,
    describe_documents,
    describe_qrels,
    describe_run,
    describe_topics,
)
from qrelay.formats.inspection.previews import SCHEMAS, FilePreview, preview_file

__all__ = [
    "SCHEMAS",
    "Description",
    "FilePreview",
    "check_pooled_text",
    "collect_pooled_documents",
    "compare_topics",
    "describe_documents",
    "describe_qrels",
    "describe_run",
    "describe_topics",
    "preview_file",
]
