"""How reports go stale: every write to a model that they read is recorded as a `Change`.

A campaign's revision is the number of its changes, and a report is current while the revision is
the one that it was computed from. A change is a new row, not an update of the campaign's row, so
writers never wait for each other on it.
"""

from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import Any, ClassVar, TypeVar

from django.db import models, transaction

from judging.database.bulk import insert_new_rows

Row = TypeVar("Row", bound="TrackedModel")


class Change(models.Model):
    """One write that may alter a campaign's reports."""

    campaign = models.ForeignKey("judging.Campaign", models.CASCADE, related_name="changes")

    def __str__(self) -> str:
        return f"Change to campaign {self.campaign_id}"


def record_changes(campaign_ids: Iterable[int]) -> None:
    insert_new_rows(Change, ["campaign_id"], [(pk,) for pk in set(campaign_ids)])


class TrackedQuerySet(models.QuerySet[Row]):
    """Records a change for bulk writes, which do not pass through `save`."""

    def update(self, **fields: Any) -> int:
        if not self.model.affects_reports(fields):
            return super().update(**fields)
        with transaction.atomic(savepoint=False):
            # Read first: afterwards the rows may no longer match the filter.
            paths = self.order_by().values_list(self.model.campaign_path, flat=True)
            record_changes(paths.distinct())
            return super().update(**fields)

    def bulk_create(self, objs: Iterable[Row], *arguments: Any, **options: Any) -> list[Row]:
        with transaction.atomic(savepoint=False):
            rows = super().bulk_create(objs, *arguments, **options)
            record_changes(row.find_campaign_id() for row in rows)
        return rows


class TrackedModel(models.Model):
    """A model that reports read. Its rows are deleted only with a draft or a whole campaign."""

    # The lookup that leads from a row to its campaign's id.
    campaign_path: ClassVar[str] = "campaign_id"
    # Fields that no report reads.
    untracked_fields: ClassVar[set[str]] = set()
    # False if reports read a row only through the other rows that refer to it.
    tracks_new_rows: ClassVar[bool] = True

    objects = TrackedQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        fields = options.get("update_fields")
        is_tracked = self.tracks_new_rows if self._state.adding else self.affects_reports(fields)
        with transaction.atomic(savepoint=False):
            super().save(**options)
            if is_tracked:
                record_changes([self.find_campaign_id()])

    @classmethod
    def affects_reports(cls, fields: Collection[str] | None) -> bool:
        """Say whether a write to these fields can alter a report. None stands for all fields."""
        return fields is None or not cls.untracked_fields.issuperset(fields)

    def find_campaign_id(self) -> int:
        return attrgetter(self.campaign_path.replace("__", "."))(self)
