"""An organiser decides the grade of a document on which assessors disagree."""

from typing import Any

from django.db import transaction

from judging.corrections.entries import replan, withdraw
from judging.log.current import Role, read_topic_judgments
from judging.models import Member, Topic


@transaction.atomic
def adjudicate(organiser: Member, topic: Topic, document: str, **verdict: Any) -> None:
    """Settle a disagreement, in place of any earlier ruling. `verdict` is a judgment's fields."""
    if earlier := read_topic_judgments(topic.pk).of(Role.ADJUDICATION).get(document):
        withdraw(earlier, f"Settled anew by {organiser}")
    topic.judgments.create(document=document, assessor=organiser, role=Role.ADJUDICATION, **verdict)
    organiser.audit(f"Settled document {document} of topic {topic} with grade {verdict['grade']}")
    replan(organiser.campaign, [topic.pk])
