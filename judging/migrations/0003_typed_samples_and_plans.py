"""Store MTC's picks with each sample, and give samples and plans named fields.

Version 0.1.0 did not store MTC's picks, but replayed MTC whenever it needed them. This holds a
frozen copy of that replay, so that every campaign keeps the prels that it had. It must not import
the library, and its single-precision arithmetic must stay as it is, since that decides near ties.
"""

import zlib
from typing import Any

import numpy as np
from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

UNJUDGED, CANNOT_JUDGE = -1, -2


def convert_samples(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    pools: Any = apps.get_model("judging", "TopicPool").objects
    for pk in list(pools.filter(sample__isnull=False).values_list("pk", flat=True)):
        pool = pools.get(pk=pk)
        old = pool.sample
        picks, reserve = find_mtc_picks(pool) if old["greedy"] else ([], [])
        pool.sample = {
            "documents": old["documents"],
            "draw_probabilities": old["chances"],
            "size": old["size"],
            "frame_runs": old["frame"][0],
            "frame_documents": old["frame"][1],
            "mtc_size": old["greedy"],
            "mtc_picks": picks,
            "mtc_reserve": reserve,
        }
        pool.save(update_fields=["sample"])


def find_mtc_picks(pool: Any) -> tuple[list[int], list[int]]:
    count = len(pool.documents)
    groups = np.arange(count) if pool.duplicates is None else np.array(pool.duplicates)
    grades, is_answered = read_grades(pool, groups)
    runs, size = pool.sample["frame"]
    ranks = np.frombuffer(zlib.decompress(pool.ranks), "<u2").reshape(-1, count)
    return replay_mtc(
        ranks[:runs, :size],
        grades[:size],
        is_answered[:size],
        groups[:size],
        pool.topic.campaign.min_grade,
        pool.sample["greedy"],
    )


def read_grades(pool: Any, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Read each document's official grade, and whether it or a duplicate was answered."""
    positions = {document: position for position, document in enumerate(pool.documents)}
    log = pool.topic.judgments.exclude(assessor__is_excluded=True).order_by("pk")
    latest: dict[tuple[str, int | None, str], int] = {}
    for entry in log:
        key = (entry.role, entry.assessor_id, entry.document)
        if entry.answer == "undo":
            latest.pop(key, None)
        else:
            latest[key] = CANNOT_JUDGE if entry.grade is None else entry.grade

    def of(wanted: str) -> dict[int, int]:
        return {positions[d]: grade for (role, _, d), grade in latest.items() if role == wanted}

    official: dict[int, int] = {}
    for role in ("imported", "second", "first", "ruling"):
        official |= {d: grade for d, grade in of(role).items() if grade >= 0 or d not in official}
    asked = list(of("first") | of("second"))
    grades = np.full(len(groups), UNJUDGED)
    grades[pool.textless] = CANNOT_JUDGE
    for document in asked:
        grades[groups == groups[document]] = official[document]
    grades[list(official)] = list(official.values())
    return grades, np.isin(groups, groups[asked])


def replay_mtc(
    ranks: np.ndarray,
    grades: np.ndarray,
    is_answered: np.ndarray,
    groups: np.ndarray,
    min_grade: int,
    mtc_size: int,
) -> tuple[list[int], list[int]]:
    """List MTC's picks, up to and including the first that has no answer, and its reserve."""
    initial = np.where(is_answered, UNJUDGED, grades)
    is_open = initial == UNJUDGED
    gain = sum_pairs(ranks, initial >= min_grade)
    loss = sum_pairs(ranks, (initial >= min_grade) | is_open)
    reciprocals = np.divide(ranks > 0, np.maximum(ranks, 1), dtype=np.float32)
    tie_break = 1e-4 * reciprocals.mean(axis=0)
    picks: list[int] = []
    while (grades[picks] >= 0).sum() < mtc_size and is_open.any():
        weights = np.maximum(np.ptp(gain, axis=0), np.ptp(loss, axis=0)) + tie_break
        weights[~is_open] = -1
        picks.append(pick := int(weights.argmax()))
        if grades[pick] == UNJUDGED:
            order = np.argsort(-weights, kind="stable")[: mtc_size - (grades[picks] >= 0).sum()]
            return picks, order[is_open[order]].tolist()
        for document in np.flatnonzero(groups == groups[pick]):
            is_open[document] = False
            pairs = np.minimum(reciprocals, reciprocals[:, document, None])
            if grades[pick] >= min_grade:
                gain += pairs
            else:
                loss -= pairs
    return picks, []


def sum_pairs(ranks: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Sum 1 / max(rank, other's rank) over each document itself and those counted."""
    width = int(ranks.max(initial=0)) + 1
    cells = ranks + width * np.arange(len(ranks))[:, None]
    listed = np.zeros((len(ranks), width))
    listed.ravel()[cells[:, counted]] = 1
    listed[:, 0] = 0
    reciprocal = np.append(0, 1 / np.arange(1, width))
    above = (listed * reciprocal).cumsum(axis=1)
    sums = (1 + listed.cumsum(axis=1) - listed) * reciprocal + above[:, -1:] - above
    sums[:, 0] = 0
    return sums.astype(np.float32).take(cells)


def convert_plans(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    queues: Any = apps.get_model("judging", "Queue").objects  # type: ignore[misc]
    for queue in list(queues.all()):
        firsts: dict[int, int] = {}
        queue.plan["duplicate_groups"] = {
            document: firsts.setdefault(group, document)
            for document, group in queue.plan.pop("twins")
        }
        queue.plan["tree"] = convert_tree(queue.plan["tree"])
        queue.save()


def convert_tree(tree: list[Any] | None) -> dict[str, Any] | None:
    if tree is None:
        return None
    return {
        "document": tree[0],
        "if_relevant": convert_tree(tree[1]),
        "if_not_relevant": convert_tree(tree[2]),
    }


def delete_strategy_states(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Delete the states, whose arrays have new names. The worker computes them again."""
    apps.get_model("judging", "StoredStrategyState").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("judging", "0002_roles_job_names_and_changes")]

    operations = [
        migrations.RunPython(convert_samples),
        migrations.RunPython(convert_plans),
        migrations.RunPython(delete_strategy_states),
    ]
