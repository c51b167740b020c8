import click

from judging.owners import SITE_OWNER, owner_link
from qrelay_site.startup import migrate_database


@click.command()
@click.argument("user", default=SITE_OWNER)
def owner(user: str) -> None:
    """Print a sign-in link for USER, who may create campaigns."""
    migrate_database()
    click.echo(owner_link(user))
