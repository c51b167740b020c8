"""No sequence of actions corrupts the record. Set QRELAY_TEST_EXAMPLES to try more of them."""

import os
import subprocess
import sys

import numpy as np
import pytest
from django.db import connection
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from evaluation.scores.campaign_data import CampaignData
from judging.assignments.assignment_log import AssignmentLog
from judging.assignments.views import describe_open_assignments
from judging.assignments.worklist import Worklist
from judging.corrections.cannot_judge import cannot_judge_answers
from judging.kinds import KINDS
from judging.log.graded import read_graded
from judging.log.owed import read_progress
from judging.models import Assignment
from qrelay.estimators.prels import build_prels
from qrelay.strategies import STRATEGIES
from tests.support.record_machine import NAMES, RecordMachine
from tests.support.record_model import ROLES
from tests.support.services import PostgreSQL
from tests.support.track import write_run, write_track

SETTINGS = settings(
    max_examples=int(os.environ.get("QRELAY_TEST_EXAMPLES", 2)),
    stateful_step_count=20,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


class CheckedMachine(RecordMachine):
    @invariant()
    def check(self):
        self.check_grades()
        # Plans and the finished flag are the worker's to bring up to date.
        if self.is_worker_up:
            self.work()
            self.check_finished_topic()
            self.check_owed()

    def check_grades(self):
        """A grade gives way only as the model allows."""
        qrels = {
            document: (entry.grade, entry.first_query_grade, entry.subtopics)
            for _, entries, _ in read_graded(self.campaign)
            for document, entry in entries.items()
        }
        assert qrels == {key: counted.grades for key, counted in self.model.qrels.items()}
        listed = [answer.document for answer in cannot_judge_answers(self.campaign)]
        assert sorted(listed) == sorted(self.model.unjudgeable)

    def check_finished_topic(self):
        """It has its target, an answer for each returned document, and its whole sample."""
        topic, model = self.topic, self.model
        if not topic.finished_at:
            return
        answered, graded = model.answered(*ROLES), model.asked & model.qrels.keys()
        documents, sample = topic.pool.documents, topic.pool.sample
        assert len(graded) >= topic.target + topic.top_up or answered >= set(documents)
        assert {key for key, author in model.returned if author not in model.excluded} <= answered
        if sample is None or len(graded) < 2:
            return
        prels = build_prels(CampaignData(self.campaign).states).grades.get(topic.key, {})
        draws = list(dict.fromkeys(documents[position] for position in sample.documents))
        if not answered >= set(draws):
            is_used_up = answered >= {documents[n] for n in sample.extension.documents}
            size = sample.size + sample.mtc_size + (0 if is_used_up else sample.extension.size)
            assert len(prels.keys() & graded) >= size
        if not sample.mtc_size:
            usable = [key for key in draws if key in graded or key not in answered]
            assert set(usable[: sample.size]) <= prels.keys()

    def check_owed(self):
        """What the desk will ask for is what the pages say is owed."""
        topic, progress = self.topic, read_progress(self.campaign.topics.all())
        owed = {role: progress[topic.pk, role].owed for role in ("first", "second")}
        assert (topic.finished_at is None) == (owed["first"] > 0)
        assert owed["second"] == len(self.model.owed_second_opinion)
        for row in describe_open_assignments(self.campaign):
            assert row.progress.owed == owed[row.assignment.role]
        for role, count in owed.items():
            assessor = self.member("newcomer")
            unsaved = Assignment(topic=topic, assessor=assessor, is_second_opinion=role == "second")
            desk = Worklist.load(AssignmentLog(unsaved))
            assert desk.total - desk.done - len(desk.gold) == count

    def teardown(self):
        try:
            if not sys.exc_info()[0]:
                self.check_what_is_asked()
        finally:
            super().teardown()

    def check_what_is_asked(self):
        """Have somebody judge all that is left, and count."""
        self.is_worker_up = True
        self.work()
        owed = read_progress(self.campaign.topics.all())[self.topic.pk, "first"].owed
        if owed:
            self.reassign("newcomer")
            assert len(set(self.judge_to_the_end("newcomer", 1)) - self.model.gold) == owed
            self.check()
        assert self.topic.finished_at


@pytest.fixture
def open_campaign(make_campaign, add_member, tmp_path):
    def make(strategy, kind):
        track = write_track(tmp_path, topics=1, runs=3, documents=26, depth=12)
        if kind == "session":
            track.topics.write_text("1:mills:tide mills\n")
            for number, path in enumerate(track.runs, 1):
                rng = np.random.default_rng(number)
                write_run(path, f"s.RL{number}", track.grades, noise=2, depth=12, rng=rng)
        fields = {"strategy": strategy, "kind": kind, "targets": [4], "second_opinion_share": 1}
        campaign = make_campaign(track=track, **fields)
        if kind == "diversity":
            campaign.topics.update(subtopics=[{"id": n, "text": f"Aspect {n}"} for n in "12"])
        for name in (*NAMES, "newcomer"):
            add_member(campaign, name)
        return campaign

    return make


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_record_follows_the_model(open_campaign, tmp_path, strategy, kind):
    campaign = open_campaign(strategy, kind)

    @seed(f"{strategy} {kind} {connection.vendor}")
    def machine():
        return CheckedMachine(campaign, tmp_path)

    run_state_machine_as_test(machine, settings=SETTINGS)


def test_it_does_on_postgresql_too():
    test = f"{__file__}::test_the_record_follows_the_model"
    with PostgreSQL() as server:
        environment = os.environ | {"QRELAY_TEST_DATABASE_URL": server.url}
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
