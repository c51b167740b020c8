"""Qrels for the commands that must not use inferred grades."""

from pathlib import Path

import click

from qrelay.data.qrels import Qrels
from qrelay.formats import read_qrels
from qrelay.formats.io.mapping import FieldMapping
from qrelay.releases.location import refuse_release


def read_judgments(path: Path, fields: FieldMapping | None = None) -> Qrels:
    """Read people's judgments, and print what the reader assumed or skipped."""
    refuse_release(path)
    qrels = read_qrels(path, fields).without_inferred()
    for note in qrels.notes:
        click.echo(f"{path.name}: {note}", err=True)
    return qrels
