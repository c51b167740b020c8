"""Judging a live campaign from known grades, through the same steps as the desk."""

from collections.abc import Mapping

import numpy as np

from judging.assignments.dispatch import take_topic
from judging.desk.prefetch import next_document
from judging.desk.submissions import Submission, record_judgment
from judging.jobs.background import run_due_jobs
from judging.models import Member
from judging.selection.plans import update_strategy_state

# The log-normal mean and sigma. A judgment took about 13 seconds in the Million Query track.
LOG_SECONDS = (2.4, 0.5)


def replay_grades(
    assessor: Member, grades: Mapping[str, Mapping[str, int]], count: int | None = None
) -> int:
    """Judge `count` documents, or all, and return how many. Those missing from `grades` get 0."""
    rng = np.random.default_rng([assessor.campaign.seed, assessor.judgments.count()])
    made = 0
    while assignment := take_topic(assessor):
        known = grades.get(assignment.topic.key, {})
        made_before = made
        while (document := next_document(assignment)) and made != count:
            grade, seconds = max(0, known.get(document.key, 0)), rng.lognormal(*LOG_SECONDS)
            record_judgment(
                assignment, Submission(document=document.key, grade=grade, active_seconds=seconds)
            )
            made += 1
            run_due_jobs(queue="picks")
        run_due_jobs(queue="picks")
        update_strategy_state.run_if_due(assessor.campaign_id)
        run_due_jobs(queue="picks")
        if made in (count, made_before):
            break
    return made
