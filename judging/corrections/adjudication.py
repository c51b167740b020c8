"""An organiser decides the grade of a document on which assessors disagree."""

from typing import Any

from django.db import transaction

from judging.corrections.entries import replan, withdraw
from judging.log.current import JudgmentRole, read_topic_judgments
from judging.models import Member, Topic


@transaction.atomic
def adjudicate(organiser: Member, topic: Topic, document: str, **grades: Any) -> None:
    """Decide a document's grade, replacing any earlier adjudication.

    `grades` holds fields of a `Judgment`.
    """
    if earlier := read_topic_judgments(topic.pk).of(JudgmentRole.ADJUDICATION).get(document):
        withdraw(earlier, f"Adjudicated again by {organiser}")
    topic.judgments.create(
        document=document, assessor=organiser, role=JudgmentRole.ADJUDICATION, **grades
    )
    organiser.audit(
        f"Adjudicated document {document} of topic {topic} with grade {grades['grade']}"
    )
    replan(organiser.campaign, [topic.pk])
