"""Work done side by side. Unlike an executor's, these threads don't hold up Ctrl-C."""

from __future__ import annotations

import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Take a kill or a closed terminal as Ctrl-C, so that the programs we started are ended too."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def side_by_side(work: Callable[[T], R], items: Sequence[T], most: int) -> list[R]:
    if len(items) == 1:
        return [work(items[0])]
    waiting, results, errors = deque(enumerate(items)), dict[int, R](), list[BaseException]()

    def worker() -> None:
        while not errors:
            try:
                position, item = waiting.popleft()
            except IndexError:
                return
            try:
                results[position] = work(item)
            except BaseException as error:  # raised again by the caller's thread
                errors.append(error)

    threads = [threading.Thread(target=worker, daemon=True) for _ in range(min(most, len(items)))]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():
            thread.join(0.2)  # on Windows, Ctrl-C can't interrupt a join that has no timeout
    if errors:
        raise errors[0]
    return [results[position] for position in range(len(items))]
