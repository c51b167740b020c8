"""The plans that version 0.1.0 stored are enough to go on with, before any worker has run."""

import json
import shutil
from pathlib import Path

from pydantic import TypeAdapter

from qrelay.strategies.plans import Plan
from tests.support.site import Site

PLANS = "SELECT plan FROM {} ORDER BY topic_id"


def list_nodes(tree):
    return tree and [tree.document, list_nodes(tree.if_relevant), list_nodes(tree.if_not_relevant)]


def test_every_plan_keeps_its_picks_and_can_finish_its_topic(tmp_path):
    with Site(tmp_path / "site") as site:
        data = Path(__file__).parent / "0.1.0-in-progress" / "data"
        shutil.copytree(data, site.folder, dirs_exist_ok=True)
        before = [json.loads(plan) for (plan,) in site.query(PLANS.format("judging_queue"))]
        site.run("export", "million", "--format", "prels")
        stored = site.query(PLANS.format("judging_storedplan"))
        after = [TypeAdapter(Plan).validate_json(plan) for (plan,) in stored]

    assert any(0 < len(plan.asked) < plan.target for plan in after)
    for old, plan in zip(before, after, strict=True):
        assert (list_nodes(plan.tree), plan.reserve) == (old["tree"], old["reserve"])
        assert list(plan.duplicate_groups) == [document for document, _ in old["twins"]]
        answers = dict.fromkeys(plan.asked, 0)
        while (document := plan.upcoming(answers).document) is not None:
            answers[document] = 0
        reachable = min(plan.target, len({*plan.asked, *plan.reserve}))
        assert len(answers) == max(reachable, len(plan.asked))
