"""Arguments that several commands share."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from qrelay.errors import InputError

EXISTING_PATH = click.Path(exists=True, path_type=Path)

min_grade_option = click.option(
    "--min-grade",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="The minimum grade that counts as relevant.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
output_option = click.option(
    "-o",
    "--output",
    type=click.File("w", encoding="utf-8"),
    default="-",
    help="Write to this file, not to standard output.",
)


class CommaSeparated(click.ParamType):
    name = "list"

    def __init__(self, item: click.ParamType) -> None:
        self.item = item

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return [self.item.convert(part.strip(), param, ctx) for part in value.split(",")]


class FieldMappingType(click.ParamType):
    name = "mapping"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # Commands that read no files start without the readers and numpy.
        from qrelay.formats.io.mapping import parse_field_mapping

        try:
            return parse_field_mapping(value)
        except InputError as error:
            self.fail(str(error), param, ctx)


def _build_fields_option(flag: str, files: str, example: str) -> Callable[[Any], Any]:
    text = f"Which field of the {files} is which, by name, number or path, as in {example}."
    return click.option(flag, type=FieldMappingType(), metavar="ROLE=FIELD,...", help=text)


topic_fields_option = _build_fields_option("--topic-fields", "topics", "id=key,query=search.text")
doc_fields_option = _build_fields_option("--doc-fields", "documents", "id=sku,title=name")
qrels_fields_option = _build_fields_option(
    "--qrels-fields", "judgments", "topic=1,document=sku,grade=stars"
)
run_fields_option = _build_fields_option("--run-fields", "runs", "topic=1,document=sku,score=bm25")


class GreedyCommand(click.Command):
    """A command whose repeatable options take many values, so that `--runs runs/*` works."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, list(self._repeat_flags(args)))

    def _repeat_flags(self, args: list[str]) -> Iterator[str]:
        repeatable = {flag for param in self.params if param.multiple for flag in param.opts}
        flag = previous = ""
        for word in args:
            if word.startswith("-"):
                flag = word
            elif flag in repeatable and previous != flag:
                yield flag
            yield word
            previous = word
