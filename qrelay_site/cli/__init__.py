"""The `qrelay` command. Each subcommand is a module, imported only when it is called."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NamedTuple

import click

from qrelay.errors import InputError


class CommandInfo(NamedTuple):
    summary: str
    needs_site: bool = False


COMMANDS = {
    "demo": CommandInfo("Serve a sample campaign.", needs_site=True),
    "serve": CommandInfo("Run the site and, with no broker, the worker.", needs_site=True),
    "worker": CommandInfo("Run a Celery worker, for Redis deployments.", needs_site=True),
    "create": CommandInfo("Import files and open a campaign.", needs_site=True),
    "add": CommandInfo("Add runs, topics, documents or grades to a campaign.", needs_site=True),
    "imports": CommandInfo("List, withdraw, restore or cancel imports.", needs_site=True),
    "invite": CommandInfo("Print a sign-in link.", needs_site=True),
    "owner": CommandInfo(
        "Print a sign-in link for someone who creates campaigns.", needs_site=True
    ),
    "export": CommandInfo("Write a campaign's qrels, prels and more.", needs_site=True),
    "release": CommandInfo("Freeze a campaign into a checksummed bundle.", needs_site=True),
    "token": CommandInfo("Print a token for the API.", needs_site=True),
    "backup": CommandInfo("Write everything to one archive.", needs_site=True),
    "restore": CommandInfo("Fill an empty site from a backup.", needs_site=True),
    "inspect": CommandInfo("Check a file and say what it holds."),
    "evaluate": CommandInfo("Score runs against judgments."),
    "simulate": CommandInfo("Replay a judged track with any strategy and budget."),
    "hardness": CommandInfo("Predict how hard each topic is, from the runs alone."),
    "reliability": CommandInfo("Say how stable a table of scores is."),
    "baseline": CommandInfo("Rank a corpus for the topics."),
    "calibrate": CommandInfo("Rewrite a run's scores as probabilities of relevance."),
}


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause garbage collection during imports: modules live as long as the process."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        with _without_garbage_collection():
            if COMMANDS[name].needs_site:
                import_module("qrelay_site.operations.startup").load_site()
            return getattr(import_module(f"qrelay_site.cli.commands.{name}"), name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            # click ends quietly when a reader such as `head` has had enough.
            raise
        except OSError as error:
            parts = filter(None, [error.filename, error.strerror or error])
            raise click.ClickException(": ".join(map(str, parts))) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="qrelay")
def main() -> None:
    """Relevance judging and low-cost evaluation of search systems."""
