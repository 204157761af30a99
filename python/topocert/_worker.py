"""Runs a command on another thread, while the calling thread hears signals and shows progress.

That also keeps OpenMP's team off the calling thread, where it would hang the child of a fork.
"""

import contextlib
import ctypes
import logging
import os
import queue
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ._cells import Cells
from ._inputs import Given
from ._library import Call, CInput, decode, library
from ._words import encode

_log = logging.getLogger("topocert")
_pool: ThreadPoolExecutor


def _start_pool() -> None:
    """Idle threads are reused, so there are only as many as calls at once."""
    global _pool
    _pool = ThreadPoolExecutor(sys.maxsize, "topocert")


_start_pool()
os.register_at_fork(after_in_child=_start_pool)


class Outcome(NamedTuple):
    status: str
    message: str
    cells: Cells | None
    notes: list[str]


class _ProgressLine:
    def __init__(self) -> None:
        self._width = 0

    def show(self, line: str) -> None:
        stream = sys.stderr
        if (line or self._width) and stream and (stream.isatty() or "ipykernel" in sys.modules):
            stream.write(f"\r{line:<{self._width}}\r")
            stream.flush()
            self._width = len(line)


def _compute(call: Call, words: Sequence[str], inputs: Mapping[str, Given]) -> Outcome:
    arguments = (ctypes.c_char_p * (len(words) + 1))(*map(encode, words))
    described = [given.described(name) for name, given in inputs.items()]
    result = ctypes.c_void_p()
    status = library.tc_python_compute(
        ctypes.byref(result), arguments, (CInput * (len(inputs) + 1))(*described), call
    )
    return Outcome(decode(status), call.message, Cells(result) if result else None, [])


def run(words: Sequence[str], inputs: Mapping[str, Given]) -> Outcome:
    events: queue.SimpleQueue[tuple[str, str] | None] = queue.SimpleQueue()
    call = Call(lambda kind, text: events.put((kind, text)))
    progress, notes = _ProgressLine(), []

    def note(text: str) -> None:
        progress.show("")
        notes.append(text)
        _log.warning("topocert: %s", text)

    work = None
    try:
        work = _pool.submit(_compute, call, words, inputs)
        work.add_done_callback(lambda _: events.put(None))
        while True:
            # A signal that another thread took is noticed only when the wait ends.
            with contextlib.suppress(queue.Empty):
                if (event := events.get(timeout=0.1)) is None:
                    break
                (note if event[0] == "note" else progress.show)(event[1])
    except BaseException:
        # The command removes its unfinished files. A second Ctrl-C does not wait for that.
        library.tc_python_cancel(call)
        if work:
            work.exception()
        raise
    finally:
        progress.show("")
    outcome = work.result()
    if outcome.status != "ok" and outcome.cells:
        note(outcome.message)
    return outcome._replace(notes=notes)
