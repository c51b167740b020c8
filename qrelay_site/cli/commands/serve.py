import sys

import click
from django.conf import settings

from judging.accounts.owners import owner_link
from qrelay_site.cli.options import port_option
from qrelay_site.operations.server import EVERY_INTERFACE, LOOPBACK, listening
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.option("--host", default=LOOPBACK, show_default=True, help="The address to listen on.")
@port_option
def serve(host: str, port: int) -> None:
    """Bring the database up to date, then run the site and, with no broker, the worker."""
    migrate_database()
    with listening(host, port) as address:
        click.echo(f"qrelay is running at {address}. Stop it with Ctrl+C.")
        # Output that is not a terminal may be a log, which is no place for a secret.
        if sys.stdout.isatty():
            click.echo(f"Sign in as the site's owner: {owner_link()}")
        else:
            click.echo("`qrelay owner` prints the owner's sign-in link.")
        if host in EVERY_INTERFACE and not settings.PUBLIC_URL:
            click.echo("Other machines are refused until QRELAY_URL names the address they use.")
