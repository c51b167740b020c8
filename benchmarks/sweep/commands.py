"""Every command, as a whole process."""

import shutil
from functools import partial

from benchmarks.sweep.inputs import TARGET, Inputs
from benchmarks.sweep.scene import NAME
from benchmarks.sweep.stopwatch import Outcome, Rows, Stopwatch
from qrelay.strategies import STRATEGIES
from qrelay_site.cli import COMMANDS
from tests.support.services import Redis
from tests.support.site import Site, wait_for

# The one strategy whose campaigns have every export and both estimators.
STRATEGY = "million-query"


def create(site: Site, inputs: Inputs) -> None:
    files = ["--topics", inputs.topics, "--runs", *inputs.runs, "--docs", inputs.documents]
    site.run("create", NAME, *files, "--strategy", STRATEGY, "--budget", TARGET, "--seed", 0)


def time_commands(watch: Stopwatch, site: Site, inputs: Inputs, created: float) -> Rows:
    archive = inputs.folder / "backup.zip"
    # These cannot be repeated, or need a site of their own.
    timings: dict[str, Outcome] = {"create": created}
    for label, arguments in repeatable(inputs).items():
        timings[label] = watch.best(partial(site.run, label.split(",")[0], *arguments))
    timings["backup"] = watch.once(partial(site.run, "backup", archive))
    with Site(inputs.folder / "restored") as empty:
        timings["restore"] = watch.once(partial(empty.run, "restore", archive))
    with Site(inputs.folder / "demo") as empty:
        timings["demo"] = watch.once(lambda: empty.start("demo").kill())
    timings["add"] = watch.once(partial(site.run, "add", NAME, "--runs", inputs.late_run))
    timings["imports"] = watch.once(partial(site.run, "imports", "list", NAME))
    timings["serve"] = watch.once(lambda: site.start().kill())
    timings["worker"] = time_worker(watch, site)
    for name in COMMANDS:
        found = [row for row in timings.items() if row[0].split(",")[0] == name]
        yield from found or [(name, "not timed")]


def repeatable(inputs: Inputs) -> dict[str, list[object]]:
    qrels, runs, output = inputs.qrels, inputs.runs, ["-o", inputs.folder / "output"]
    return {
        "invite": [NAME, "guest"],
        "owner": [],
        "token": [NAME, "organiser"],
        "export, qrels": [NAME],
        "release": [NAME, "-o", inputs.folder],
        "inspect, run": [runs[0], "--as", "run"],
        "inspect, documents": [inputs.documents, "--as", "docs"],
        "evaluate, qrels": [qrels, *runs],
        "evaluate, prels": [inputs.prels, *runs],
        "evaluate, model": [inputs.prels, *runs, "--estimator", "model"],
        **{
            f"simulate, {name}": [qrels, *runs, "--strategy", name, "--budget", TARGET // 2]
            for name in STRATEGIES
        },
        "hardness": [*runs],
        "reliability": [inputs.scores],
        "baseline": ["--topics", inputs.topics, "--docs", inputs.documents, *output],
        "calibrate": [runs[0], "--qrels", qrels, *output],
    }


def time_worker(watch: Stopwatch, site: Site) -> Outcome:
    if not shutil.which("redis-server"):
        return "needs Redis"

    def start(url: str) -> None:
        with Site(site.folder, REDIS_URL=url) as worker:
            worker.spawn("worker")
            wait_for(lambda: "Working on" in worker.log.read_text(), pause=0.02)

    with Redis() as redis:
        return watch.once(partial(start, redis.url))
