"""Giving single answers through the desk's own steps."""

from judging.assignments.dispatch import take_topic
from judging.desk.prefetch import next_document
from judging.desk.submissions import Submission, record_judgment
from judging.jobs.background import run_due_jobs


def answer_next(assessor, **answer):
    """Answer for the assessor's next document, and return the judgment."""
    assignment = take_topic(assessor)
    submission = Submission(document=next_document(assignment).key, **answer)
    judgment = record_judgment(assignment, submission)
    run_due_jobs(queue="picks")
    return judgment


def answer_again(judgment, **answer):
    assignment = judgment.topic.assignments.filter(assessor=judgment.assessor).latest("pk")
    record_judgment(assignment, Submission(document=judgment.document, **answer))
    run_due_jobs(queue="picks")
