"""Run a conversion in a child process, so that a file can neither hang nor crash its import.

`multiprocessing` will not do: a worker is a daemon process, which may have no children.
"""

import atexit
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

from qrelay.formats.media import pages
from qrelay.formats.media.pages import MediaError

Result = TypeVar("Result")

_LOCK = threading.Lock()


def run_isolated(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a module's function in the child. Raise `MediaError` if it fails or takes too long."""
    with _LOCK:
        if _start_child().poll() is not None:
            _stop_child()
        child = _start_child()
        try:
            pickle.dump((pages.PDF_SECONDS, function, arguments), child.stdin)
            child.stdin.flush()
            result = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if child.wait() == -signal.SIGPROF:
                limit = f"{pages.PDF_SECONDS:g} seconds"
                raise MediaError(f"takes over {limit} to convert, which is the limit") from None
            raise MediaError("is damaged, or needs too much memory") from None
        except BaseException:
            # After Ctrl+C, its answer would be taken for that of the next call.
            _stop_child()
            raise
    if isinstance(result, MediaError):
        raise result
    return cast(Result, result)


@cache
def _start_child() -> Any:
    # -P keeps the user's folder off the import path. In its own session, it gets no Ctrl+C.
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)


@atexit.register
def _stop_child() -> None:
    if _start_child.cache_info().currsize:
        with suppress(BrokenPipeError), _start_child() as child:
            child.kill()
        _start_child.cache_clear()


def _serve() -> None:
    """Answer calls until the parent closes the pipe, or dies."""
    with suppress(EOFError, BrokenPipeError):
        while True:
            seconds, function, arguments = pickle.load(sys.stdin.buffer)
            # Processor time, so that a busy machine refuses no file. The signal kills the process.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                result = function(*arguments)
            except MediaError as error:
                result = error
            signal.setitimer(signal.ITIMER_PROF, 0)
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
