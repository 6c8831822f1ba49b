"""What the stack's processes use."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence

import psutil

from tests.stack import Stack

SERVICES = ("web", "worker", "postgres", "valkey")


def megabytes(stack: Stack, services: Sequence[str] = SERVICES) -> Counter[str]:
    """PSS, which counts a page that processes share once."""
    return _by_service(stack, services, lambda process: process.memory_full_info().pss / 2**20)


def processor_seconds(stack: Stack) -> Counter[str]:
    return _by_service(stack, SERVICES, lambda process: sum(process.cpu_times()[:4]))


def stored_kilobytes(stack: Stack) -> float:
    return stack.sql("SELECT pg_database_size(current_database())")[0][0] / 1024


def _by_service(
    stack: Stack, services: Sequence[str], measure: Callable[[psutil.Process], float]
) -> Counter[str]:
    used = Counter({"supervisor": measure(psutil.Process(stack.process.pid))})
    for name in services:
        service = stack.child(name)
        for process in [service, *service.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                used[name] += measure(process)
    return used
