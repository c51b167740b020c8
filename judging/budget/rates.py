"""Assessors' personal hourly rates."""

from django.db import transaction

from judging.models import Member


@transaction.atomic
def set_hourly_rate(organiser: Member, member: Member, rate: float | None) -> None:
    """Set a member's rate, for past and future work. None means the campaign's rate."""
    member.hourly_rate = rate
    member.save(update_fields=["hourly_rate"])
    shown = "the campaign’s" if rate is None else f"{rate:g}"
    organiser.audit(f"Set the hourly rate of {member} to {shown}")
