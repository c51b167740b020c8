"""Stop counting an assessor's judgments, or count them again."""

from django.db import transaction
from django.utils import timezone

from judging.corrections.entries import replan
from judging.models import Member, Topic
from judging.selection.plans import prepare_topics


@transaction.atomic
def set_excluded(organiser: Member, assessor: Member, is_excluded: bool = True) -> None:
    """Stop counting the assessor's answers, or count them again."""
    if is_excluded:
        # All at once and before the campaign's row: the desk takes its locks in that order.
        assessor.assignments.filter(ended_at=None).update(ended_at=timezone.now())
    assessor.is_excluded = is_excluded
    assessor.save(update_fields=["is_excluded"])
    organiser.audit(f"{'Excluded' if is_excluded else 'Restored'} the judgments of {assessor}")
    touched = Topic.objects.filter(judgments__assessor=assessor).distinct()
    replan(organiser.campaign, touched.values_list("pk", flat=True))
    prepare_topics.request(organiser.campaign_id)
