"""The tables as some set of migrations left them, which need not be today's models."""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState
from django.db.models import Model

from judging.models import Campaign
from qrelay.errors import InputError

MigrationKey = tuple[str, str]


class Migrations:
    def __init__(self) -> None:
        self.executor = MigrationExecutor(connection)
        self.graph = self.executor.loader.graph
        self.applied: set[MigrationKey] = set(self.executor.loader.applied_migrations)

    @property
    def pending(self) -> set[MigrationKey]:
        return self.graph.nodes.keys() - self.applied

    def require_known(self, keys: set[MigrationKey], source: str) -> None:
        if unknown := keys - self.executor.loader.disk_migrations.keys():
            raise InputError(
                f"{source} comes from a newer qrelay: it has the migration "
                f"{'.'.join(max(unknown))}. Upgrade qrelay, then try again."
            )

    def plan(self, keys: Collection[MigrationKey]) -> list[Any]:
        whole = self.executor.migration_plan(self.graph.leaf_nodes(), clean_start=True)
        return [step for step in whole if (step[0].app_label, step[0].name) in keys]

    def models_after(self, keys: Collection[MigrationKey]) -> list[type[Model]]:
        state = ProjectState()
        for migration, _ in self.plan(keys):
            migration.mutate_state(state, preserve=False)
        return state.apps.get_models()

    def apply(self, keys: Collection[MigrationKey]) -> None:
        self.executor.migrate([], self.plan(keys))


def has_campaigns() -> bool:
    has_table = Campaign._meta.db_table in connection.introspection.table_names()
    return has_table and Campaign.objects.exists()
