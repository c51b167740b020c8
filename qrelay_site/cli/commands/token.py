import click

from judging.accounts.credentials import issue_token
from judging.accounts.members import COMMAND_LINE, find_member
from judging.accounts.owners import SITE_OWNER, owner_account
from judging.campaigns.lookup import find_campaign
from judging.models import Member
from qrelay.errors import InputError
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("name", required=False)
@click.argument("user", required=False)
@click.option("--machine-judge", is_flag=True, help="Only read documents and give machine labels.")
@click.option(
    "--owner",
    is_flag=False,
    flag_value=SITE_OWNER,
    metavar="[USER]",
    help="Instead, an owner's token, which creates campaigns and works in theirs.",
)
def token(name: str | None, user: str | None, machine_judge: bool, owner: str | None) -> None:
    """Print an API token that acts as USER in the campaign NAME.

    USER must be a member. By default it is the campaign's first organiser.
    """
    if bool(name) == bool(owner) or (owner and machine_judge):
        raise click.UsageError("Give either a campaign's NAME, or --owner alone.")
    migrate_database()
    if name:
        click.echo(member_token(name, user, machine_judge))
    elif owner:
        click.echo(issue_token(owner_account(owner), COMMAND_LINE))


def member_token(name: str, user: str | None, is_machine_judge: bool) -> str:
    campaign = find_campaign(name)
    organisers = campaign.members.filter(role=Member.Role.ORGANISER)
    member = find_member(campaign, user) if user else organisers.first()
    if member is None or member.is_removed:
        raise InputError(f"{name} has no member {user}. Add one with `qrelay invite`.")
    if is_machine_judge and not member.is_organiser:
        raise InputError(f"A machine judge works for an organiser, and {member} is an assessor.")
    campaign.audit_entries.create(who=COMMAND_LINE, what=f"Made an API token for {member}")
    click.echo(f"For {member}, {member.role} of campaign {campaign.pk}:", err=True)
    return issue_token(member, COMMAND_LINE, is_machine_judge)
