import click

from judging.accounts.members import invite
from judging.accounts.owners import owner_link
from qrelay_site.cli.options import port_option
from qrelay_site.demo.campaign import create_demo, find_demo
from qrelay_site.operations.server import LOOPBACK, listening
from qrelay_site.operations.startup import migrate_database


@click.command()
@port_option
def demo(port: int) -> None:
    """Serve a sample campaign: ten rankers searching the docs of Python's standard library."""
    migrate_database()
    campaign = find_demo()
    if campaign is None:
        click.echo("Building the sample campaign. This takes a few seconds, once.")
        campaign = create_demo()
    with listening(LOOPBACK, port) as address:
        click.echo(f"qrelay is running at {address}. Stop it with Ctrl+C.")
        click.echo(f"Organiser: {owner_link()}")
        click.echo(f"Assessor:  {invite(campaign, 'Guest')}")
