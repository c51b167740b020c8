import click

from judging.accounts.owners import SITE_OWNER, owner_link, revoke_owner
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("user", default=SITE_OWNER)
@click.option("--revoke", is_flag=True, help="End USER's links, tokens and sessions instead.")
def owner(user: str, revoke: bool) -> None:
    """Print a sign-in link for USER, who may create campaigns."""
    migrate_database()
    if revoke:
        revoke_owner(user)
    else:
        click.echo(owner_link(user))
