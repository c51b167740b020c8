import click

from judging.accounts.owners import SITE_OWNER, owner_link, revoke_owner
from judging.accounts.revocation import count_credentials
from judging.models import Credential
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("user", default=SITE_OWNER)
@click.option("--revoke", is_flag=True, help="End USER's links, tokens and sessions instead.")
def owner(user: str, revoke: bool) -> None:
    """Print a sign-in link for USER, who may create campaigns."""
    migrate_database()
    if revoke:
        report_revocation(user, revoke_owner(user))
    else:
        click.echo(owner_link(user))


def report_revocation(user: str, revoked: list[Credential]) -> None:
    click.echo(f"{user} is no longer an owner. Revoked {count_credentials(revoked) or 'nothing'}.")
    holders = {link.member for link in revoked if link.is_link and link.member}
    if names := sorted(f"{each.campaign}: {each}" for each in holders if not each.user_id):
        heading = f"{user} may have seen these people's links. `qrelay invite` makes new ones."
        click.echo("\n  ".join([heading, *names]))
