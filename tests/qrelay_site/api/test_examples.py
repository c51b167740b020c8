"""The scripts in docs/api.md, run as they are printed against a real server."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.support.site import Site
from tests.support.track import write_run


@pytest.fixture(scope="module")
def site(tmp_path_factory, track, pytestconfig):
    with Site(tmp_path_factory.mktemp("site")) as site:
        page = (pytestconfig.rootpath / "docs" / "api.md").read_text()
        for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
            (site.folder / name).write_text(code)
        site.run("create", "trial", *track.arguments, "--qrels", track.qrels)
        yield site.start()


def run_script(site, token, *arguments):
    environment = site.environment | {"QRELAY_TOKEN": token.strip()}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, cwd=site.folder, capture_output=True, text=True)


def test_ci_passes_a_good_run_and_fails_a_poor_one(site, track):
    token, rng = site.run("token", "trial"), np.random.default_rng(0)
    for tag, noise in (("perfect", 0), ("poor", 50)):
        write_run(site.folder / tag, tag, track.grades, noise=noise, depth=40, rng=rng)

    perfect, poor = (run_script(site, token, "score_run.py", tag) for tag in ("perfect", "poor"))

    assert (perfect.stdout, perfect.returncode) == ("perfect: MAP 1.000\n", 0)
    assert (poor.stderr, poor.returncode) == ("Worse than the best run, which has 1.000\n", 1)
    assert token.strip() not in site.log.read_text()


def test_machine_judge_labels_every_pooled_document_and_judges_none(site):
    judgments = site.query("SELECT COUNT(*) FROM judging_judgment")

    done = run_script(site, site.run("token", "trial", "--machine-judge"), "machine_judge.py")

    assert done.returncode == 0, done.stderr
    pools = site.query("SELECT documents, machine_labels FROM judging_topicpool")
    with_text = {key for (key,) in site.query("SELECT key FROM judging_document")}
    assert len(pools) == 6
    for documents, labels in pools:
        assert json.loads(labels) == dict.fromkeys(with_text & set(json.loads(documents)), 1.0)
    assert site.query("SELECT COUNT(*) FROM judging_judgment") == judgments
