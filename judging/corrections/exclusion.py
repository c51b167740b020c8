"""Stop counting an assessor's judgments, or count them again."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from judging.log.current import JudgmentRole
from judging.models import Assignment, Member, Topic
from judging.selection.plans import plan_topic, prepare_topics


@transaction.atomic
def set_excluded(organiser: Member, assessor: Member, is_excluded: bool = True) -> None:
    """Stop counting the assessor's answers, or count them again. Adjudications always count."""
    if is_excluded:
        # A second opinion on their work has nothing to go on until the topic is judged again.
        judged = assessor.judgments.filter(role=JudgmentRole.FIRST).values("topic")
        affected = Q(assessor=assessor) | Q(topic__in=judged, is_second_opinion=True)
        # All at once and before the campaign's row: the desk takes its locks in that order.
        Assignment.objects.filter(affected, ended_at=None).update(ended_at=timezone.now())
    assessor.is_excluded = is_excluded
    assessor.save(update_fields=["is_excluded"])
    organiser.audit(f"{'Excluded' if is_excluded else 'Restored'} the judgments of {assessor}")
    touched = Topic.objects.filter(judgments__assessor=assessor).distinct()
    plan_topic.request_each(touched.values_list("pk", flat=True))
    prepare_topics.request(organiser.campaign_id)
