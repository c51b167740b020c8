"""The overview's advice on what to judge next. It names only work that can be done and helps."""

from typing import Literal, NamedTuple

from evaluation.reliability.conclusion import conclude_reliability, holds_on_other_topics
from evaluation.results.progress import Progress
from evaluation.results.report import CampaignResults
from qrelay.wording import count_of, shorten

# A late run needs a top-up if its judgeable share exceeds the other runs' mean by this much.
LATE_RUN_GAP = 0.1


class Advice(NamedTuple):
    """The next step, and the control with which the organiser takes it."""

    verdict: str
    sentence: str
    tone: str = "plain"
    action: Literal["", "settings", "select", "leave-out", "top-up", "assign", "export"] = ""


class Work(NamedTuple):
    """Judging that would help, before the budget and a pause are considered."""

    # A noun phrase, such as "3 more topics".
    name: str
    advice: Advice
    is_affordable: bool


def advise(results: CampaignResults, is_paused: bool, past_budget: int = 0) -> Advice:
    """Say what to do next. The budget does not cover `past_budget` of the waiting topics."""
    progress = results.progress
    is_reliable = conclude_reliability(results).tone == "good"
    if is_reliable and progress.waiting and progress.affordable.next_topic and not is_paused:
        waiting = count_of(progress.waiting, "more topic")
        sentence = f"The ranking is reliable, but the desk is still set to open {waiting}."
        return Advice("No new topics", sentence, "warn", "leave-out")
    candidates = list_useful_work(results, is_reliable, past_budget)
    if not candidates:
        return advise_end(is_reliable)
    work = next((work for work in candidates if work.is_affordable), None)
    if work is None:
        sentence = f"Increase the budget for {candidates[0].name}."
        return Advice("The budget covers no more", sentence, "warn", "settings")
    if is_paused:
        sentence = f"Resume the campaign for {work.name}."
        return Advice("Nothing, while paused", sentence, "warn", "settings")
    return work.advice


def list_useful_work(results: CampaignResults, is_reliable: bool, past_budget: int) -> list[Work]:
    """List the work that is owed or else, if none is, the work that could be added. Best first."""
    progress, owed = results.progress, []
    if progress.waiting and not is_reliable:
        owed.append(open_topics(progress, past_budget))
    if progress.under_way:
        owed.append(finish_topics(progress))
    if progress.top_up_owed:
        owed.append(await_top_up(progress))
    if progress.second_opinions:
        owed.append(give_second_opinions(progress))
    if owed:
        return owed
    added = []
    if progress.top_up and needs_late_run_top_up(results):
        added.append(top_up(progress, "Late runs have many unjudged documents."))
    # More topics reduce both sources of uncertainty, and a top-up only one.
    if progress.left_out and not (is_reliable and holds_on_other_topics(results)):
        added.append(select_topics(progress))
    if progress.top_up and not is_reliable:
        added.append(top_up(progress, "Unjudged documents still leave the result uncertain."))
    return added


def open_topics(progress: Progress, past_budget: int) -> Work:
    noun = "more topic" if progress.finished else "topic"
    fitting = max(1, progress.waiting - past_budget)
    sentence = f"The next topic is “{shorten(progress.next_query)}”."
    if rest := progress.waiting - fitting:
        sentence += f" The budget does not cover the other {rest:,}."
    advice = Advice(count_of(fitting, noun), sentence)
    # The topics in progress and their second opinions may be expected to use up the budget.
    is_reserved = past_budget >= progress.waiting and progress.under_way > 0
    is_affordable = progress.affordable.next_topic and not is_reserved
    return Work(
        count_of(fitting if is_affordable else progress.waiting, noun), advice, is_affordable
    )


def finish_topics(progress: Progress) -> Work:
    name = f"{count_of(progress.under_way, 'topic')} in progress"
    advice = Advice(name, "Finish the topics that have been started.")
    return Work(f"the {name}", advice, progress.affordable.topics_under_way)


def await_top_up(progress: Progress) -> Work:
    name = f"the top-up of {count_of(progress.top_up_owed, 'judgment')}"
    advice = Advice(name.capitalize(), "It reaches the desk once it is divided among the topics.")
    return Work(name, advice, progress.affordable.topics_under_way)


def give_second_opinions(progress: Progress) -> Work:
    name = count_of(progress.second_opinions, "second opinion")
    sentence = "Each needs an assessor other than the one who gave the first opinion."
    return Work(name, Advice(name, sentence, action="assign"), progress.affordable.second_opinion)


def select_topics(progress: Progress) -> Work:
    left_out = count_of(progress.left_out, "topic")
    if progress.finished:
        sentence = f"Other topics could give another ranking. The selection leaves out {left_out}."
        advice = Advice("More topics", sentence, action="select")
    else:
        advice = Advice("No topic is selected", f"Choose among {left_out}.", "warn", "select")
    return Work("more topics", advice, progress.affordable.next_topic)


def top_up(progress: Progress, reason: str) -> Work:
    count = progress.affordable.top_up
    advice = Advice(f"A top-up of {count_of(count, 'judgment')}", reason, action="top-up")
    return Work("a top-up", advice, count > 0)


def needs_late_run_top_up(results: CampaignResults) -> bool:
    late = [run.judgeable for run in results.runs if run.is_late]
    early = [run.judgeable for run in results.runs if not run.is_late]
    return bool(late) and max(late) > sum(early) / len(early) + LATE_RUN_GAP


def advise_end(is_reliable: bool) -> Advice:
    if is_reliable:
        sentence = "Judging can stop: the qrels are ready to export."
        return Advice("Nothing more", sentence, "good", "export")
    sentence = "Every pooled document that can be judged has been."
    return Advice("Nothing is left", sentence, action="export")
