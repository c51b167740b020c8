"""An organiser decides the grade of a document on which assessors disagree."""

from typing import Any

from django.db import transaction

from judging.log.current import JudgmentRole
from judging.models import Member, Topic
from judging.selection.plans import plan_topic


@transaction.atomic
def adjudicate(organiser: Member, topic: Topic, document: str, **grades: Any) -> None:
    """Decide a document's grade, replacing any earlier adjudication.

    `grades` holds fields of a `Judgment`.
    """
    topic.judgments.create(
        document=document, assessor=organiser, role=JudgmentRole.ADJUDICATION, **grades
    )
    organiser.audit(
        f"Adjudicated document {document} of topic {topic} with grade {grades['grade']}"
    )
    plan_topic.request(topic.pk)
