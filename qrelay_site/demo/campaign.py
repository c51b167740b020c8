"""The demo's campaign, partly judged so that its dashboard is alive at once."""

from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.tasks import request_stale_snapshots
from judging.accounts.owners import add_creator
from judging.campaigns.creation import create_campaign
from judging.desk.replay import replay_grades
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Member
from qrelay.formats import read_qrels
from qrelay_site.demo.track import write_demo_track

NAME = "Python docs (demo)"
TARGET = 12
SIMULATED_TOPICS = 16
GRADES = ["Not relevant", "Related", "Relevant", "Perfect"]
GUIDELINES = """\
You are a programmer with the task in the description. How far does this documentation get you?

3, Perfect: the very function or class for the task.
2, Relevant: it does the task, or a large part of it.
1, Related: the right area, but it does not do the task.
0, Not relevant: it only shares words with the query.
"""


def find_demo() -> Campaign | None:
    return Campaign.objects.imported().filter(name=NAME).first()


def create_demo() -> Campaign:
    # What an interrupted first start left.
    Campaign.objects.filter(name=NAME, status=Campaign.Status.DRAFT).delete()
    campaign = create_campaign(NAME, targets=[TARGET], grade_labels=GRADES, min_grade=2, seed=1)
    campaign.guidelines, campaign.hourly_rate = GUIDELINES, 30
    campaign.budget, campaign.budget_unit = 100, Campaign.Unit.MONEY
    campaign.save()
    add_creator(campaign)
    with TemporaryDirectory() as folder:
        track = write_demo_track(Path(folder))
        files = {"topics": [track.topics], "runs": track.runs, "documents": [track.documents]}
        import_now(campaign, files)
        grades = read_qrels(track.grades).grades
    campaign.refresh_from_db()
    run_due_jobs(queue="picks")
    assessor = Member.objects.create(
        campaign=campaign, name="Simulated assessor", is_simulated=True
    )
    replay_grades(assessor, grades, SIMULATED_TOPICS * TARGET)
    request_stale_snapshots()
    run_due_jobs()
    return campaign
