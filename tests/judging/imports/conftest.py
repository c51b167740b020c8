import pytest

from evaluation.exports.formats import EXPORTS
from evaluation.scores.campaign_data import CampaignData
from judging.jobs.background import run_due_jobs
from judging.log.topic_states import load_topic_states


@pytest.fixture
def write(tmp_path):
    """Write a file, and return it as a list of one."""

    def write_file(name, text):
        (tmp_path / name).write_text(text)
        return [tmp_path / name]

    return write_file


@pytest.fixture
def observe():
    """All that counts in a campaign: its exports, and each topic's pool and evidence."""

    def observe_campaign(campaign, *, after_work=True):
        for queue in ("imports", "picks") if after_work else ():
            run_due_jobs(queue=queue)
        data = CampaignData(campaign)
        seen = {
            name: "".join(EXPORTS[name].write(data))
            for name in ("qrels", "completed-qrels", "scores", "log")
        }
        for topic, state in load_topic_states(campaign, campaign.topics.all()):
            labels = None if state.machine_labels is None else str(state.machine_labels.tolist())
            pool, gold = state.pool, sorted(topic.gold.values_list("document", "grade"))
            seen[topic.key] = (pool.documents, pool.ranks.tolist(), labels, gold, state.unjudgeable)
        return seen | {"documents": sorted(campaign.documents.values_list("key", "text"))}

    return observe_campaign


@pytest.fixture
def everything(write):
    """An addition with a file of each role that touches stored topics."""
    return {
        "runs": write("late.txt", "".join(f"{n} Q0 new-{n} 1 2 late\n" for n in range(1, 7))),
        "documents": write("new.tsv", "".join(f"new-{n}\tText {n}\n" for n in range(1, 8))),
        "qrels": write("old.txt", "".join(f"{n} 0 D{n}-1 3\n{n} 0 far 1\n" for n in range(1, 7))),
        "gold": write("gold.txt", "2 0 new-7 2\n"),
        "machine_labels": write("model.txt", "1 0 D1-2 0.5\n6 0 D6-2 0.5\n"),
    }
