"""Runs the commands of the manual's walkthroughs, in order, on a small invented track."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.site import Site

DOCS = Path(__file__).parents[2] / "docs"

FILES = {
    "last-year.txt": "1 0 D1-1 2\n1 0 D1-2 0\n2 0 D2-3 3\n",
    "topics.xml": '<t><topic number="1"><query>mills</query>'
    '<subtopic number="1">Tide</subtopic><subtopic number="2">Wind</subtopic></topic></t>',
    "sessions.csv": "id,query,reformulation,kind\n1,mills,tide mills,specification\n",
}
# What assessors would have added by the time of the export.
JUDGED = {
    "diversity": ("facets", "1 1 D1-1 1\n1 2 D1-1 0\n1 1 D1-2 0\n1 2 D1-2 1\n"),
    "sessions": ("pairs", "1 0 D1-1 2:1\n1 0 D1-2 0:3\n"),
}


@pytest.fixture
def folder(tmp_path, track):
    for name in ("runs", "session-runs"):
        (tmp_path / name).mkdir()
    copies = {
        "topics.tsv": track.topics,
        "docs.jsonl": track.documents,
        "model-grades.txt": track.qrels,
        "late-run.txt": track.runs[2],
        **{f"runs/{run.name}": run for run in track.runs[:2]},
        **{f"session-runs/system.RL{n}": track.runs[0] for n in (1, 2, 3)},
    }
    for name, source in copies.items():
        shutil.copy(source, tmp_path / name)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("page", ["guide", "diversity", "sessions"])
def test_every_command_of_the_page_works(folder, page):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / f"{page}.md").read_text(), re.DOTALL)
    site, printed = Site(folder), {}

    for line in "".join(blocks).splitlines():
        _, command, *arguments = shlex.split(line)
        printed[command] = site.run(command, *arguments)
        if command == "create" and page in JUDGED:
            name, qrels = JUDGED[page]
            (folder / "judged.txt").write_text(qrels)
            site.run("add", name, "--qrels", "judged.txt")

    assert re.search(r"\b0\.\d{3}", printed["evaluate"])


def test_every_link_of_the_manual_leads_somewhere():
    for page in [DOCS.parent / "README.md", *DOCS.rglob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in anchors, f"{page.name}: {target}#{anchor}"
