"""The manual's rules on which grade counts, for one topic. It shares no code with qrelay."""

from collections import defaultdict
from typing import NamedTuple

CANNOT = "cannot judge"
ROLES = ("adjudication", "first", "second", "imported")


class Counted(NamedTuple):
    role: str
    author: str
    grades: object


class RecordModel:
    def __init__(self):
        self.holders = {}
        self.excluded = set()
        self.gold = set()
        self.returned = set()
        # By role, document and author: grades, or CANNOT.
        self.answers = {}
        # By role and document: the authors of its grades. The first who is not excluded counts.
        self.authors = defaultdict(list)
        # By author: the role, the document and the answer before, for each step that Undo has.
        self.steps = defaultdict(list)

    def counted(self, document, roles=ROLES):
        for role in roles:
            for author in self.authors[role, document]:
                if role == "adjudication" or author not in self.excluded:
                    return Counted(role, author, self.answers[role, document, author])
        return None

    @property
    def qrels(self):
        documents = {document for _, document in self.authors}
        return {document: found for document in documents if (found := self.counted(document))}

    def answered(self, *roles):
        """The documents that have a grade or "cannot judge" in these roles."""
        return {
            document
            for role, document, author in self.answers
            if role in roles and (role == "adjudication" or author not in self.excluded)
        }

    @property
    def asked(self):
        return self.answered("first", "second", "adjudication")

    @property
    def unjudgeable(self):
        return self.asked - self.qrels.keys()

    @property
    def owed_second_opinion(self):
        graded = {document for document in self.asked if self.counted(document, ["first"])}
        return graded - self.answered("second") - self.gold

    def put(self, role, document, author, answer, *, is_holder=True):
        """Set an author's answer, or with None withdraw it."""
        before, authors = (
            self.answers.pop((role, document, author), None),
            self.authors[role, document],
        )
        is_grade = answer not in (None, CANNOT)
        if author in authors and (is_holder or not is_grade):
            authors.remove(author)
        if is_grade and author not in authors:
            authors.insert(0 if is_holder else len(authors), author)
        if answer is not None:
            self.answers[role, document, author] = answer
            return
        self.steps[author] = [step for step in self.steps[author] if step[:2] != (role, document)]
        if before == CANNOT and role != "check":
            self.returned.add((document, author))

    def answer(self, role, document, author, answer):
        """Take an answer from a desk that shows the topic's first or second opinion."""
        is_holder = self.holders.get(role) == author
        is_change = (role, document, author) in self.answers
        if ("check", document, author) in self.answers or (document in self.gold and not is_change):
            role = "check"
        self.steps[author].append((role, document, self.answers.get((role, document, author))))
        self.put(role, document, author, answer, is_holder=is_holder)

    def undo(self, role, author):
        """Take back the author's last step in this role, and return its document."""
        steps = self.steps[author]
        last = max(n for n, step in enumerate(steps) if step[0] in (role, "check"))
        step_role, document, before = steps.pop(last)
        self.put(step_role, document, author, before, is_holder=self.holders.get(role) == author)
        return document

    def return_to_pool(self, document):
        for (role, key, author), answer in list(self.answers.items()):
            if (key, answer) == (document, CANNOT) and author not in self.excluded:
                self.put(role, document, author, None)
