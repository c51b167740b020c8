"""A state machine that does what assessors and organisers can do, to qrelay and to the model."""

from contextlib import suppress
from uuid import uuid4

from django.db import transaction
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from judging.assignments.manual import assign_topic, release_topic
from judging.corrections.adjudication import adjudicate
from judging.corrections.cannot_judge import cannot_judge_answers, return_to_pool
from judging.corrections.exclusion import set_excluded
from judging.desk.protocol import SyncRequest
from judging.desk.sync import sync_outbox
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Assignment, Member, Topic
from judging.selection.top_ups import distribute_top_up, top_up
from qrelay.errors import InputError
from tests.support.record_model import CANNOT, RecordModel

NAMES = ("ann", "bob", "olga")
people = st.sampled_from(NAMES)
grades = st.integers(0, 3)
answers = st.sampled_from([0, 1, CANNOT, 2, 3])
# Which of several documents or assignments, counted round.
choices = st.integers(0, 20)


def choose(options, choice):
    return options[choice % len(options)]


class RecordMachine(RuleBasedStateMachine):
    """A campaign of one topic. Olga organises it, and judges too."""

    def __init__(self, campaign, folder):
        super().__init__()
        self.campaign, self.folder, self.model = campaign, folder, RecordModel()
        # The state on each person's screen, which goes stale until they next send something.
        self.desks = {}
        self.is_worker_up = True
        self.savepoint = transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @property
    def topic(self):
        return Topic.objects.select_related("campaign", "pool").get(campaign=self.campaign)

    def member(self, name):
        return Member.objects.select_related("campaign").get(campaign=self.campaign, name=name)

    def role_of(self, name):
        return Assignment.objects.get(pk=self.desks[name].assignment).role

    def expand(self, answer):
        """Give a grade the other parts that the campaign's kind asks for."""
        if answer == CANNOT:
            return CANNOT
        kind = self.campaign.kind
        subtopics = [str(1 + answer % 2)] if kind == "diversity" and answer else []
        return answer, 3 - answer if kind == "session" else None, subtopics

    @staticmethod
    def as_fields(answer):
        if answer == CANNOT:
            return {"answer": "cannot", "reason": "In Welsh"}
        return dict(zip(("grade", "first_query_grade", "subtopics"), answer, strict=True))

    def sync(self, name, **request):
        reply = sync_outbox(self.member(name), SyncRequest(owner="", **request))
        if reply.state:
            self.desks[name] = reply.state
        return reply

    def send(self, name, **entry):
        """Send one entry as the desk would, and say whether it was stored."""
        assignment = self.desks[name].assignment
        entries = [{"assignment": assignment, "submission_id": uuid4().hex, **entry}]
        reply = self.sync(name, entries=entries, assignment=assignment)
        if name in self.model.excluded:
            assert "stopped your judging" in reply.rejections[0].reason
            return False
        for rejection in reply.rejections:
            assert "all the grades" in rejection.reason or "changed since" in rejection.reason
        return not reply.rejections

    def note_holder(self, name):
        is_open = name in self.desks and self.desks[name].status == "open"
        if is_open and name not in self.model.excluded:
            self.model.holders[self.role_of(name)] = name

    def give(self, name, document, answer, **comments):
        is_stored = self.send(name, document=document, **self.as_fields(answer), **comments)
        if is_stored:
            self.model.answer(self.role_of(name), document, name, answer)
        self.note_holder(name)
        return is_stored

    def take(self, name):
        if state := self.sync(name, wants_topic=True).state:
            self.note_holder(name)
        return state

    def showing(self):
        return [name for name, desk in self.desks.items() if desk.tree]

    def with_answers(self):
        return [name for name, desk in self.desks.items() if desk.answers]

    def work(self):
        if self.is_worker_up:
            distribute_top_up.run_if_due(self.campaign.pk)
            run_due_jobs(queue="picks")

    @initialize(opening=st.lists(answers, min_size=2, max_size=6), is_finished=st.booleans())
    def begin(self, opening, is_finished):
        """Start well into the topic, where corrections have something to get wrong."""
        self.take("ann")
        for answer in opening:
            if self.showing():
                self.answer(0, answer)
        if is_finished:
            self.finish("ann", 1)
            self.finish("bob", 2)

    @rule(name=people)
    def open_desk(self, name):
        self.take(name)

    @precondition(showing)
    @rule(choice=choices, answer=answers)
    def answer(self, choice, answer):
        """Answer for the document on somebody's screen, even if the topic has gone."""
        name = choose(self.showing(), choice)
        self.give(name, self.desks[name].tree.document, self.expand(answer))

    @rule(name=people, grade=grades)
    def finish(self, name, grade):
        self.judge_to_the_end(name, grade)

    def judge_to_the_end(self, name, grade):
        """Finish a first or second opinion, and return the documents that it took."""
        self.work()
        documents = []
        if self.take(name):
            while tree := self.desks[name].tree:
                assert tree.document not in documents
                documents.append(tree.document)
                assert self.give(name, tree.document, self.expand(grade))
        return documents

    @precondition(with_answers)
    @rule(who=choices, which=choices, answer=answers)
    def change(self, who, which, answer):
        name = choose(self.with_answers(), who)
        document = choose(self.desks[name].answers, which).document
        assert self.give(name, document, self.expand(answer)) or name in self.model.excluded

    @precondition(with_answers)
    @rule(who=choices, which=choices)
    def add_note(self, who, which):
        name = choose(self.with_answers(), who)
        given = choose(self.desks[name].answers, which)
        answer = self.expand(CANNOT if given.grade is None else given.grade)
        is_stored = self.give(name, given.document, answer, note="On second thoughts")
        assert is_stored or name in self.model.excluded

    @precondition(with_answers)
    @rule(who=choices)
    def undo(self, who):
        """Reload the desk and press U."""
        name = choose(self.with_answers(), who)
        state = self.sync(name, assignment=self.desks[name].assignment).state
        if state and state.undo_steps:
            step = state.undo_steps[-1]
            restored = step.replaced.model_dump() if step.replaced else {"answer": "undo"}
            entry = restored | {"document": step.document, "undoes": step.submission_id}
            assert self.send(name, **entry)
            assert self.model.undo(self.role_of(name), name) == step.document
            self.note_holder(name)

    @rule(name=people)
    def let_leases_expire(self, name):
        Assignment.objects.exclude(expires_at=None).update(expires_at=timezone.now())
        self.take(name)

    @rule(choice=choices)
    def take_back(self, choice):
        """Take back one of the latest assignments, from a page that may be stale."""
        assignment = choose(list(Assignment.objects.order_by("-pk")[:2]), choice)
        with suppress(InputError):
            release_topic(assignment)
            assert assignment.ended_at is None
            del self.model.holders[assignment.role]

    @rule(name=people)
    def reassign(self, name):
        """Assign the topic or, if it is finished, a second opinion on it."""
        topic = self.topic
        with suppress(InputError):
            assignment = assign_topic(topic, self.member(name), topic.finished_at is not None)
            self.model.holders[assignment.role] = name
            self.take(name)

    @precondition(showing)
    @rule(name=people, grade=grades, late=answers)
    def reassign_under_an_open_desk(self, name, grade, late):
        """The new holder answers, and then so does whoever still has a document on screen."""
        self.reassign(name)
        for each in sorted(self.showing(), key=lambda other: other != name):
            answer = self.expand(grade if each == name else late)
            self.give(each, self.desks[each].tree.document, answer)

    @rule(name=people)
    def exclude(self, name):
        held = list(Assignment.objects.filter(ended_at=None))
        set_excluded(self.member("olga"), self.member(name))
        self.model.excluded.add(name)
        for assignment in held:
            assignment.refresh_from_db()
            assert assignment.ended_at or assignment.assessor.name != name
            if assignment.ended_at:
                del self.model.holders[assignment.role]

    @precondition(lambda self: self.model.excluded)
    @rule(choice=choices)
    def restore(self, choice):
        name = choose(sorted(self.model.excluded), choice)
        set_excluded(self.member("olga"), self.member(name), False)
        self.model.excluded.remove(name)

    @precondition(lambda self: self.model.asked)
    @rule(choice=choices, grade=grades)
    def adjudicate(self, choice, grade):
        options = sorted(self.model.unjudgeable) + sorted(self.model.asked)
        document, answer = choose(options, choice), self.expand(grade)
        adjudicate(self.member("olga"), self.topic, document, **self.as_fields(answer))
        self.model.put("adjudication", document, "olga", answer)

    @precondition(lambda self: self.model.unjudgeable)
    @rule(choice=choices)
    def return_to_pool(self, choice):
        answer = choose(cannot_judge_answers(self.campaign), choice)
        return_to_pool(self.member("olga"), [answer])
        self.model.return_to_pool(answer.document)

    @rule(count=st.integers(1, 3))
    def top_up(self, count):
        with suppress(InputError):
            top_up(self.topic.campaign, count)

    @rule(choice=choices, grade=grades)
    def add_gold(self, choice, grade):
        document, answer = choose(self.topic.pool.documents, choice), self.expand(grade)
        line = {
            "diversity": f"1 {1 + grade % 2} {document} {grade}\n1 {2 - grade % 2} {document} 0",
            "session": f"1 0 {document} {answer[1]}:{grade}",
        }.get(self.campaign.kind, f"1 0 {document} {grade}")
        self.upload("gold", f"{line}\n")
        self.model.gold.add(document)
        self.model.put("imported", document, None, answer)

    @rule(first=choices)
    def add_late_run(self, first):
        """Add a run that brings documents which no other run retrieved."""
        tag = f"late{self.campaign.runs.count()}.RL1"
        lines = (f"1 Q0 D1-{first + rank} {rank} {-rank} {tag}\n" for rank in range(1, 5))
        self.upload("runs", "".join(lines), documents=[self.folder / "docs.jsonl"])

    def upload(self, role, text, **other_files):
        (path := self.folder / f"{role}.txt").write_text(text)
        batch = import_now(self.topic.campaign, {role: [path], **other_files})
        assert batch.status == "done", batch.error

    @rule()
    def stop_or_start_the_worker(self):
        self.is_worker_up = not self.is_worker_up
