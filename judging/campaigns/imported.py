"""How an import counts whole or not at all: each row names the file that it came from.

An import writes its rows in many short transactions, and the default managers hide them until one
last transaction marks its files as counted. Withdrawing a file clears that mark again.
"""

from typing import Any, TypeVar

from django.db import models

from judging.campaigns.changes import TrackedQuerySet

Row = TypeVar("Row", bound=models.Model)

# Plain SQL, because the desk would otherwise compile these subqueries for each of its queries.
UNCOUNTED_FILES = "SELECT id FROM judging_upload WHERE NOT is_counted"
UNCOUNTED_TOPICS = f"SELECT id FROM judging_topic WHERE upload_id IN ({UNCOUNTED_FILES})"


class NotIn(models.Func):
    template = "%(expressions)s NOT IN (%(subquery)s)"
    output_field = models.BooleanField()


def is_counted(*conditions: NotIn) -> models.Q:
    """Test that a row came from no file, or from one that counts and meets the conditions."""
    return models.Q(upload=None) | models.Q(NotIn("upload", subquery=UNCOUNTED_FILES), *conditions)


def upload_field(*, db_index: bool = False) -> Any:
    """Make the column for a row's file. With a constraint, deleting a file would scan the table."""
    return models.ForeignKey(
        "judging.Upload",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_constraint=False,
        db_index=db_index,
    )


class CountedManager(models.Manager[Row]):
    """Selects the rows that count. Each model also has `stored`, which selects all."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(is_counted())


class TrackedCountedManager(models.Manager[Row]):
    """The same for a `TrackedModel`, whose `counts` says which rows those are."""

    def get_queryset(self) -> models.QuerySet[Row]:
        model: Any = self.model
        return TrackedQuerySet(model, using=self._db).filter(model.counts())
