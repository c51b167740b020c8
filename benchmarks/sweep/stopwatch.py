import resource
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

# Seconds, or why there are none.
Outcome = float | str
Rows = Iterator[tuple[str, Outcome]]
Call = Callable[[], object]

MOST_TRIES = 5
ENOUGH_SECONDS = 0.6


class Stopwatch(NamedTuple):
    by_cpu: bool

    def now(self) -> float:
        if not self.by_cpu:
            return time.perf_counter()
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    def once(self, call: Call) -> float:
        started = self.now()
        call()
        return self.now() - started

    def best(
        self, call: Call, setting: Callable[[], AbstractContextManager[object]] = nullcontext
    ) -> float:
        """Quick calls are tried several times. Each try has a `setting` that is not timed."""
        times: list[float] = []
        while len(times) < MOST_TRIES and sum(times) < ENOUGH_SECONDS:
            with setting():
                times.append(self.once(call))
        return min(times)
