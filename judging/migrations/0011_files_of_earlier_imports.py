"""Give earlier imports the files that can be told from their notes, so that they can be withdrawn.

Documents get none, and machine labels only if they all came from one file.
"""

import re
from collections import defaultdict
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F

GRADES_NOTE = re.compile(r"([\d,]+ grades? on [\d,]+ topics?) of the campaign\.")
API_LABELS = "Gave machine labels through the API"
ROWS_PER_UPDATE = 500


def attribute_rows(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("judging", "Run").objects.update(position=F("row"))
    apps.get_model("judging", "Upload").objects.filter(batch__status="done").update(is_removed=True)
    for campaign in apps.get_model("judging", "Campaign").objects.all():
        batches = list(campaign.imports.order_by("pk"))
        done = [batch for batch in batches if batch.status == "done"]
        if campaign.status == "draft" and batches:
            leftovers = add_leftovers(batches[-1])
            campaign.topics.update(upload=leftovers)
            campaign.documents.update(upload=leftovers)
        elif done:
            attribute_track(campaign, done)
            graded = attribute_grades(apps, campaign, batches)
            attribute_labels(apps, campaign, done, graded)


def add_file(batch: Any, role: str, name: str, summary: str) -> Any:
    return batch.uploads.create(role=role, name=name, summary=summary, is_counted=True)


def add_leftovers(batch: Any) -> Any:
    """Make a file that never counts, for the rows of an import that was under way."""
    batch.has_leftovers = True
    batch.save(update_fields=["has_leftovers"])
    return batch.uploads.create(role="qrels", name="", is_removed=True)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def attribute_track(campaign: Any, done: list[Any]) -> None:
    topics = count_of(campaign.topics.count(), "topic")
    campaign.topics.update(upload=add_file(done[0], "topics", "Topics", topics))
    for batch in done:
        notes = batch.notes.get("Runs", [])
        runs = [
            run.pk
            for run in campaign.runs.filter(upload=None)
            if any(note.startswith(f"Run {run.name}: ") for note in notes)
        ]
        if runs:
            upload = add_file(batch, "runs", "Runs", count_of(len(runs), "run"))
            campaign.runs.filter(pk__in=runs).update(upload=upload)


def attribute_grades(apps: Apps, campaign: Any, batches: list[Any]) -> set[tuple[int, str]]:
    """Tag imported judgments and gold. Return the import's id and the name of each file found."""
    judgments = apps.get_model("judging", "Judgment").objects
    golds = apps.get_model("judging", "Gold").objects
    by_file: dict[tuple[Any, str], dict[tuple[int, str], int]] = defaultdict(dict)
    imported = judgments.filter(topic__campaign=campaign, role="imported").order_by("pk")
    for pk, topic, document, origin, submission_id in imported.values_list(
        "pk", "topic", "document", "origin", "submission_id"
    ):
        for batch in batches:
            if submission_id == uuid5(NAMESPACE_OID, f"{batch.pk} {topic} {document}"):
                by_file[batch, origin][topic, document] = pk
                break
    rows = golds.filter(topic__campaign=campaign).values_list("topic", "document", "pk")
    gold = {(topic, document): pk for topic, document, pk in rows}
    for (batch, name), entries in by_file.items():
        is_gold = entries.keys() <= gold.keys()
        if batch.status == "waiting":
            upload = add_leftovers(batch)
        else:
            topics = count_of(len({topic for topic, _ in entries}), "topic")
            summary = f"{count_of(len(entries), 'grade')} on {topics}"
            upload = add_file(batch, "gold" if is_gold else "qrels", name, summary)
        tag(judgments, list(entries.values()), upload)
        if is_gold:
            tag(golds, [gold[pair] for pair in entries], upload)
    return {(batch.pk, name) for batch, name in by_file}


def tag(rows: Any, keys: list[int], upload: Any) -> None:
    for start in range(0, len(keys), ROWS_PER_UPDATE):
        rows.filter(pk__in=keys[start : start + ROWS_PER_UPDATE]).update(upload=upload)


def attribute_labels(
    apps: Apps, campaign: Any, done: list[Any], graded: set[tuple[int, str]]
) -> None:
    files = [
        (batch, name, match[1])
        for batch in done
        for name, notes in batch.notes.items()
        for match in filter(None, map(GRADES_NOTE.fullmatch, notes))
        if (batch.pk, name) not in graded
    ]
    pools = apps.get_model("judging", "TopicPool").objects.filter(topic__campaign=campaign)
    pools = pools.exclude(machine_labels={})
    if len(files) == 1 and pools.exists() and not campaign.audit_entries.filter(what=API_LABELS):
        batch, name, summary = files[0]
        key = str(add_file(batch, "machine_labels", name, summary).pk)
        for pk in list(pools.values_list("pk", flat=True)):
            pool = pools.filter(pk=pk)
            labels = pool.values_list("machine_labels", flat=True).get()
            pool.update(imported_labels={key: labels}, machine_labels={})


class Migration(migrations.Migration):
    dependencies = [("judging", "0010_staged_imports")]

    operations = [migrations.RunPython(attribute_rows)]
