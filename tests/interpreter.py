"""A pytest plugin that spares Python two costs, each about a twentieth of a run."""

import gc

from _pytest import runner

gc.set_threshold(100_000)  # importing makes little garbage


def pytest_collection_finish():
    gc.freeze()  # what is loaded by now stays, and need not be searched
    gc.set_threshold(20_000, 50, 1000)


def _with_a_roomy_stack(function, *arguments):
    """CPython maps its stack of frames 16 kB at a time, and unmaps each piece on leaving it.

    Under pytest, the middleware and a template, that happens thousands of times a test. A frame
    of 1 MB gets a piece of 2 MB, and everything that it calls fits in the rest.
    """
    return function(*arguments)


_with_a_roomy_stack.__code__ = _with_a_roomy_stack.__code__.replace(co_stacksize=2**17)


def pytest_runtest_protocol(item, nextitem):
    return _with_a_roomy_stack(runner.pytest_runtest_protocol, item, nextitem)
