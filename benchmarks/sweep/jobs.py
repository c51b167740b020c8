"""Every job that the worker knows, in this process."""

from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from functools import partial

from celery import current_app
from django.utils import timezone

from benchmarks.sweep.scene import Scene
from benchmarks.sweep.stopwatch import Rows, Stopwatch
from judging.deletion.lifecycle import GRACE_PERIOD
from judging.imports.staging import start_import
from judging.jobs.background import JOB_TYPES
from judging.models import Campaign
from judging.selection.top_ups import top_up
from tests.support.urls import undone

# What gives a job something to do. These jobs are undone afterwards.
CAUSES: dict[str, Callable[[Scene], object]] = {
    "distribute_top_up": lambda scene: top_up(scene.campaign, 100),
    "run_imports": lambda scene: start_import(scene.campaign, {"runs": [scene.inputs.late_run]}),
    "purge_campaign": lambda _: Campaign.objects.update(
        deleted_at=timezone.now() - GRACE_PERIOD - timedelta(days=1)
    ),
}


def time_jobs(watch: Stopwatch, scene: Scene, *, only_stored: bool) -> Rows:
    current_app.loader.import_default_modules()
    for name, job in sorted(JOB_TYPES.items()):
        if only_stored and name in CAUSES:
            continue
        subject = scene.assignment.topic if name == "plan_topic" else scene.campaign
        with undone() if name in CAUSES else nullcontext():
            CAUSES.get(name, lambda _: None)(scene)
            seconds = watch.once(partial(job.work, subject.pk))
        yield name, seconds
