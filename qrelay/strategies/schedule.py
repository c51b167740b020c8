"""When a strategy's state is updated, in the worker and in the simulator alike."""

MIN_NEW_JUDGMENTS = 16
GROWTH = 0.25


def state_is_stale(judged_then: int, judged_now: int) -> bool:
    """Say whether the judgments have changed by a quarter, which keeps the total cost linear."""
    return abs(judged_now - judged_then) >= max(MIN_NEW_JUDGMENTS, GROWTH * judged_then)
