"""Work done side by side. Unlike an executor's, these threads don't hold up Ctrl-C."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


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
