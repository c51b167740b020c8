"""When a strategy learns from the campaign again. The worker and the simulator both keep to it."""

LEAST_NEW_JUDGMENTS = 16
GROWTH = 0.25


def state_is_stale(judged_then: int, judged_now: int) -> bool:
    """Lessons last until the judgments change by a quarter, so learning stays linear in them."""
    return abs(judged_now - judged_then) >= max(LEAST_NEW_JUDGMENTS, GROWTH * judged_then)
