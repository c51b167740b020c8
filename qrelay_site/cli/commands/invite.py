import click

from judging.accounts.credentials import LINK_LIFETIME, issue_link
from judging.accounts.members import COMMAND_LINE, admit
from judging.campaigns.lookup import find_campaign
from judging.models import Member
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("name")
@click.argument("user")
@click.option("--organiser", is_flag=True, help="Make USER an organiser.")
def invite(name: str, user: str, organiser: bool) -> None:
    """Print a link that signs USER in to the campaign NAME.

    Someone who is already a member gets another link, and keeps their work.
    """
    migrate_database()
    role = Member.Role.ORGANISER if organiser else Member.Role.ASSESSOR
    member = admit(find_campaign(name), user, role)
    member.campaign.audit_entries.create(
        who=COMMAND_LINE, what=f"Invited {member} as {member.role}"
    )
    click.echo(f"For {member}, {member.role} of {name}, for {LINK_LIFETIME.days} days:", err=True)
    click.echo(issue_link(member))
