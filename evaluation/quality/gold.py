"""The known answers that an assessor's gold checks are compared with."""

from django.db.models import Exists, OuterRef

from evaluation.quality.opinions import OpinionPair
from evaluation.scores.campaign_data import CampaignData
from judging.log.current import JudgmentRole, LogEntry
from judging.models import Gold

# By topic id and document.
GoldAnswers = dict[tuple[int, str], LogEntry]


def read_gold_answers(data: CampaignData) -> GoldAnswers:
    """Read each gold document's whole answer: the last imported one that has its gold grade.

    Subtopics that the desk does not list are left out, since nobody can tick them.
    """
    gold = Gold.objects.filter(
        topic=OuterRef("topic"), document=OuterRef("document"), grade=OuterRef("grade")
    )
    imported = data.log.filter(Exists(gold), role=JudgmentRole.IMPORTED).order_by("pk")
    answers = {}
    for subtopics, *fields in imported.values_list("topic__subtopics", *LogEntry._fields):
        entry = LogEntry(*fields)
        listed = [each.id for each in subtopics if each.id in entry.subtopics]
        answers[entry.topic_id, entry.document] = entry._replace(subtopics=listed)
    return answers


def pair_with_gold(given: LogEntry, known: LogEntry) -> OpinionPair:
    """Pair an answer with the known one, without the parts that the known one lacks."""
    if not known.subtopics:
        given = given._replace(subtopics=[])
    if known.first_query_grade is None:
        given = given._replace(first_query_grade=None)
    return OpinionPair(known, given, None)
