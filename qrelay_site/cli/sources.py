"""Arguments that take a path or `irds:NAME`.

Only a command reads a dataset. It hands the rest of qrelay an ordinary, temporary file.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from qrelay.sources.datasets import Part, export_dataset, is_dataset

# A path, or `irds:NAME`.
Source = Path | str


class PathOrDataset(click.Path):
    """An existing path, or a dataset. With a `part`, that part of the dataset becomes a file."""

    def __init__(self, part: Part | None = None) -> None:
        super().__init__(exists=True, path_type=Path)
        self.part = part

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not is_dataset(value):
            return super().convert(value, param, ctx)
        return save_temporarily(value, self.part) if self.part else value


SOURCE = PathOrDataset()
TOPICS_FILE = PathOrDataset("queries")
QRELS_FILE = PathOrDataset("qrels")
RUNS_FILE = PathOrDataset("scoreddocs")


def save_temporarily(
    source: Source, part: Part, records: Iterable[Mapping[str, Any]] | None = None
) -> Path:
    """Give a path as it is, or a dataset's part as a file that lasts as long as the command."""
    if isinstance(source, Path):
        return source
    # The root's, since a command's own context is not closed if its arguments are refused.
    root = click.get_current_context().find_root()
    folder = root.with_resource(TemporaryDirectory(prefix="qrelay-"))
    return export_dataset(source, part, Path(folder), records)
