"""A dataset of ir_datasets whose files are local, so that nothing is downloaded."""

import uuid

from tests.support.files import write

QUERIES = "007\tash oars\n8\tbirch oars\n"
QRELS = "007 0 a 2\n007 0 b 0\n8 0 c 1\n"
DOCUMENTS = "a\tAsh oars last.\nb\tAsh trees grow.\nc\tBirch oars bend.\nd\tNobody wants this.\n"
SCORED = "007 Q0 b 1 2 x\n007 Q0 a 2 1 x\n8 Q0 c 1 5 x\n"


def register_dataset(folder, *parts):
    """Register the usual parts, or else these, under a new name. Return it as `irds:NAME`."""
    import ir_datasets
    from ir_datasets.formats import TrecQrels, TrecScoredDocs, TsvDocs, TsvQueries
    from ir_datasets.util import LocalDownload

    def hold(text, name):
        return LocalDownload(write(folder, text, f"dataset-{name}"))

    parts = parts or (
        TsvQueries(hold(QUERIES, "queries")),
        TrecQrels(hold(QRELS, "qrels"), {}),
        TsvDocs(hold(DOCUMENTS, "docs")),
        TrecScoredDocs(hold(SCORED, "scored")),
    )
    name = f"local/{uuid.uuid4().hex[:8]}"
    ir_datasets.registry.register(name, ir_datasets.Dataset(*parts))
    return f"irds:{name}"
