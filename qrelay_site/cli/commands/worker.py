import click
from django.conf import settings

from judging.jobs.background import QUEUES
from qrelay.errors import InputError
from qrelay_site.cli.options import CommaSeparated
from qrelay_site.operations.celery_workers import supervise
from qrelay_site.operations.children import exit_at_once_when_stopped
from qrelay_site.operations.startup import migrate_database
from qrelay_site.operations.sweeper import Sweeper


@click.command()
@click.option(
    "--queues",
    type=CommaSeparated(click.Choice(QUEUES)),
    default=",".join(QUEUES),
    show_default=True,
    help="Each gets a process. Name one twice to give it two.",
)
def worker(queues: list[str]) -> None:
    """Run the Celery worker of a Redis deployment."""
    if not settings.CELERY_BROKER_URL:
        raise InputError("Set REDIS_URL. Without it, `qrelay serve` runs its own worker.")
    migrate_database()
    exit_at_once_when_stopped()
    Sweeper(queues).start()
    click.echo(f"Working on {', '.join(queues)}. Stop with Ctrl+C.")
    supervise(queues)
