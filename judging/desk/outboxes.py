"""Whose outbox is whose, when a browser holds the unsent answers of several people and sites."""

from datetime import UTC, datetime
from hashlib import sha256

from django.db.migrations.recorder import MigrationRecorder
from django.utils.crypto import salted_hmac

from judging.desk.protocol import ClaimRequest
from judging.models import Assignment, Member


def outbox_owner(assessor: Member) -> str:
    """Derive the id under which a browser stores this assessor's unsent work.

    The campaign's time of creation tells apart sites that have had the same address, and the name
    tells apart people. Both outlast a restore, unlike the secret key and a row's id, which may go
    to somebody else. Any change to this function strands the answers that are not yet sent.
    """
    created_at = assessor.campaign.created_at.astimezone(UTC)
    return sha256(f"{created_at:%Y%m%d%H%M%S%f} {assessor.name}".encode()).hexdigest()[:32]


def owns_legacy_outbox(assessor: Member, claim: ClaimRequest) -> bool:
    """Decide whether an outbox that version 0.1.0 left in a browser is this assessor's.

    That version derived the id from the secret key. If the key has changed, the answers themselves
    must show whose they are: no assignment of theirs is another's, and some document was offered.
    """
    if claim.legacy_owner == salted_hmac("outbox", str(assessor.pk)).hexdigest()[:20]:
        return True
    # After a restore, a new assignment may get the id of one that the backup lacked.
    named = Assignment.objects.filter(created_at__lt=upgraded_at()).in_bulk(
        {answer.assignment for answer in claim.answered}
    )
    return all(assignment.assessor_id == assessor.pk for assignment in named.values()) and any(
        answer.document in named[answer.assignment].offered
        for answer in claim.answered
        if answer.assignment in named
    )


def upgraded_at() -> datetime:
    """Find when this database was upgraded from version 0.1.0, restored or created."""
    migrations = MigrationRecorder.Migration.objects.filter(app="judging")
    return migrations.get(name="0002_roles_job_names_and_changes").applied
