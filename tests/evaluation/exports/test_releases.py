import hashlib
import io
import re
from zipfile import ZipFile

import pytest

from evaluation.exports.bundle import write_bundle
from evaluation.exports.releases import freeze, read_bundle
from evaluation.models import Release
from evaluation.scores.campaign_data import CampaignData
from judging.jobs.background import run_due_jobs
from qrelay.errors import InputError
from tests.support.answers import answer_next


@pytest.fixture
def ana(make_campaign, add_member, judge):
    campaign = make_campaign("<b>Mills</b>", strategy="statap", min_grade=2, hourly_rate=31.5)
    ana = add_member(campaign, "Anastasia")
    answer_next(ana, answer="cannot", reason="Private remark")
    judge(ana, 19)
    return ana


def unpack(content):
    with ZipFile(io.BytesIO(content)) as bundle:
        return {name: bundle.read(name).decode() for name in bundle.namelist()}


def files_of(release):
    return unpack(b"".join(read_bundle(release)))


def test_one_step_on_the_page_freezes_a_checksummed_bundle(ana, organise, export):
    organiser = organise(ana.campaign)

    organiser.post("exports")
    run_due_jobs()

    content = organiser.get("release", 1).getvalue()
    assert hashlib.sha256(content).hexdigest() in organiser.get("exports").text
    files = unpack(content)
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").splitlines())
    assert sums == {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    assert files["prels.txt"] == export(ana.campaign, "prels")


def test_the_page_says_what_became_of_a_requested_release(ana, organise):
    organiser = organise(ana.campaign)

    def freeze_on_the_page():
        waiting = organiser.post("exports")
        assert "is frozen" not in waiting.text
        run_due_jobs()
        return organiser.client.get(waiting.redirect_chain[-1][0]).text

    page = freeze_on_the_page()
    assert f"Release 1 is frozen: {Release.objects.get().judgment_count} grades on" in page
    # A change that no file shows.
    ana.campaign.save()
    assert "no release was made" in freeze_on_the_page()


def test_freezing_again_says_that_no_release_was_made(ana, organise):
    organiser = organise(ana.campaign)
    freeze(ana.campaign)

    page = organiser.post("exports").text

    assert "no release was made" in page
    assert "Freezing" not in page


def test_gold_alone_is_not_said_to_be_freezing(make_campaign, organise, track, tmp_path):
    topic, grades = next(iter(track.grades.items()))
    (tmp_path / "gold.txt").write_text(f"{topic} 0 {next(iter(grades))} 1\n")
    campaign = make_campaign(files={"gold": [tmp_path / "gold.txt"]})

    page = organise(campaign).post("exports").text

    assert "nothing to release" in page
    assert "Freezing" not in page
    assert not campaign.audit_entries.exists()


def test_only_a_changed_campaign_gets_a_new_number(ana, judge):
    first = freeze(ana.campaign)
    before = files_of(first)

    assert freeze(ana.campaign) == first
    judge(ana, 1)

    assert freeze(ana.campaign).number == Release.objects.count() == 2
    assert files_of(first) == before


def test_a_release_names_nobody_and_stands_alone(ana):
    files = files_of(freeze(ana.campaign))

    assert not re.search("Anastasia|Private remark|All about", "".join(files.values()))
    assert {line.split(",")[3] for line in files["timings.csv"].splitlines()} == {"assessor", "A1"}
    assert not re.search(r"<script|<link|src=|href=|<b>", files["report.html"])


def test_the_report_states_the_method_and_what_was_left_out(ana):
    report = files_of(freeze(ana.campaign))["report.html"]

    assert "<th>Seed</th><td>7</td>" in report
    assert "3 topics: not judged by the time of this release" in report
    assert "1 document: answered “cannot judge”" in report
    assert 'below their target</th><td class="number">1<' in report
    assert "qrelay evaluate graded-prels.txt RUN" in report
    assert "trec_eval -c -l 2 -m all_trec completed-qrels.txt RUN" in report


def test_the_report_shows_each_runs_change_when_it_is_left_out(ana):
    report = files_of(freeze(ana.campaign))["report.html"]

    cell = r'<td class="number">([-+.\d]+)</td>'
    rows = re.findall(rf"<tr><th>(r\d)</th>{cell * 4}", report)
    assert sorted(name for name, *_ in rows) == ["r0", "r1", "r2", "r3"]
    for _, score, left_out, change, removed in rows:
        assert int(removed) > 0
        assert float(change) == pytest.approx(float(left_out) - float(score), abs=2e-4)


def test_judgments_that_arrive_meanwhile_reach_none_of_the_files(ana, judge):
    quiet, busy = io.BytesIO(), io.BytesIO()
    write_bundle(CampaignData(ana.campaign), quiet)
    data = CampaignData(ana.campaign)

    judge(ana, 9)
    write_bundle(data, busy)

    assert unpack(busy.getvalue()) == unpack(quiet.getvalue())


def test_nothing_judged_is_nothing_to_release(campaign, organise):
    with pytest.raises(InputError, match="Nothing is judged"):
        freeze(campaign)
    assert "nothing to release" in organise(campaign).post("exports").text
