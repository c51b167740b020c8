"""Installed outside the checkout, the product must bring its pages, files and demo along."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from tests.support.crowd import Crowd
from tests.support.site import QRELAY, Site, wait_for

CHECKOUT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([QRELAY.with_name("uv"), "--quiet", *arguments], check=True)


def test_installed_product_runs_the_main_job(tmp_path, track):
    uv("build", "--wheel", "--out-dir", tmp_path, CHECKOUT)
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", *tmp_path.glob("*.whl"))
    with Site(tmp_path / "data", program=tmp_path / "venv/bin/qrelay") as site:
        site.run("create", "trial", *track.arguments, "--budget", 2)
        site.start("demo")
        with Crowd(site, "trial", track.grades, size=1) as crowd:
            crowd.reach(12)

        exported = site.run("export", "trial", "--format", "qrels").splitlines()
        assert set(exported) == {f"{t} 0 {d} {g}" for t, d, g in crowd.acknowledged.values()}
        wait_for(lambda: "Assessor:" in site.log.read_text())
        page = urlopen(site.url).read().decode()
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
        assert len(assets) >= 3
        assert all(urlopen(site.url + asset).read() for asset in assets)
