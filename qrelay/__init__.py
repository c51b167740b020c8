"""Low-cost evaluation of search systems. Needs no Django and no Celery."""

from importlib import import_module
from typing import Any

# Each public name's module. They load on first use, so that `qrelay --help` waits for none.
_MODULES = {
    "Document": "qrelay.data.documents",
    "InputError": "qrelay.errors",
    "read_documents": "qrelay.sources.documents",
    "read_qrels": "qrelay.sources.qrels",
    "read_run": "qrelay.sources.runs",
    "read_runs": "qrelay.sources.runs",
    "read_topics": "qrelay.sources.topics",
    "Qrels": "qrelay.data.qrels",
    "Run": "qrelay.data.runs",
    "evaluate": "qrelay.scoring.evaluation",
    "Results": "qrelay.scoring.results",
    "history_effects": "qrelay.scoring.sessions",
    "compare": "qrelay.scoring.significance",
    "Topic": "qrelay.data.topics",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'qrelay' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
