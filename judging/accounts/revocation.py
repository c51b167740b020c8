"""Revoke links and tokens, with all that were made through them.

Whoever has a link can sign in and make more links and tokens. Each of those records its `parent`,
so a revocation follows the whole chain.
"""

from collections import Counter
from collections.abc import Callable, Collection

from django.db.models import Min
from django.utils import timezone

from judging.accounts.revocation_log import log_revocations
from judging.models import Credential, Member
from qrelay.wording import count_of


def find_chains(campaign_id: int, is_root: Callable[[Credential], bool]) -> list[Credential]:
    """List the credentials that are roots or that descend from one, revoked or not."""
    in_campaign = Credential.objects.filter(member__campaign=campaign_id).select_related("member")
    found: dict[int | None, Credential] = {}
    link_holders = set()
    # In order of creation, so that a parent comes before its children.
    for credential in in_campaign.order_by("pk"):
        if credential.is_parent_known:
            descends = credential.parent_id in found
        else:
            descends = (credential.maker_id or credential.member_id) in link_holders
        if descends or is_root(credential):
            found[credential.pk] = credential
            if credential.is_link:
                link_holders.add(credential.member_id)
    return list(found.values())


def keep_unrevoked(credentials: list[Credential]) -> list[Credential]:
    return [credential for credential in credentials if credential.revoked_at is None]


def find_held_by(person: Member) -> list[Credential]:
    """List what is exposed if a member's link leaks."""
    return find_chains(person.campaign_id, lambda root: root.member_id == person.pk)


def find_made_for_others_by(person: Member) -> list[Credential]:
    """List what lets a member act as somebody else."""
    return find_chains(
        person.campaign_id, lambda root: root.maker_id == person.pk != root.member_id
    )


def find_known_to(person: Member) -> list[Credential]:
    """List every credential whose secret a member may have seen."""
    return find_chains(
        person.campaign_id, lambda root: person.pk in (root.member_id, root.maker_id)
    )


def revoke(credentials: list[Credential]) -> list[Credential]:
    """Revoke the credentials for good, and return those that were not revoked before."""
    credentials = keep_unrevoked(credentials)
    rows = Credential.objects.filter(pk__in=[credential.pk for credential in credentials])
    rows.update(revoked_at=timezone.now())
    log_revocations(credentials)
    return credentials


def find_locked_out(revoked: Collection[Credential], besides: Member) -> list[Member]:
    """List the other members who need a new link in place of a revoked one."""
    ids = {link.member_id for link in revoked if link.is_link and link.member_id} - {besides.pk}
    holders = Member.objects.filter(pk__in=ids).select_related("user")
    return sorted((each for each in holders if not each.is_owner), key=str)


def find_invited_organisers(chains: Collection[Credential]) -> list[Member]:
    """List the organisers who were invited through these chains: their first link is in one."""
    ids = {credential.pk for credential in chains}
    holders = {credential.member_id for credential in chains if credential.member_id}
    organisers = Member.objects.filter(pk__in=holders, role=Member.Role.ORGANISER)
    first_links = dict(organisers.values_list("pk").annotate(Min("credentials")).order_by())
    members = organisers.order_by("name")
    return [each for each in members if first_links[each.pk] in ids and not each.is_owner]


def count_credentials(credentials: Collection[Credential]) -> str:
    """Count credentials by kind, as in "2 links and 1 token"."""
    counts = Counter(credential.kind for credential in credentials)
    return " and ".join(count_of(counts[kind], kind) for kind in sorted(counts))
