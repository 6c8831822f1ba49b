"""Goes past the limits of docs/limits.md on a running stack. Needs Linux, for peak memory."""

import argparse
import contextlib
import os
import re
import sys
import time
from pathlib import Path

import psutil

from benchmarks.excess import files, rates, sizes, sockets
from benchmarks.excess.target import Probe, Target
from benchmarks.report import table
from tests.stack import Stack

HEADER = ["past the limit on", "answer", "ms", "processor ms", "peak MB added", "verdict"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern that picks probes by name")
    only = parser.parse_args().only
    with Stack(BALCAO_API_RATE=f"{rates.API_RATE}/min") as stack:
        stack.start()
        target = Target(stack)
        probes = [each for kind in (sizes, sockets, files, rates) for each in kind.probes(target)]
        rows = [measure(stack, probe) for probe in probes if re.search(only, probe.name)]
        table("Past each limit", HEADER, rows)
        web = psutil.Process(stack.child("web").pid).memory_info().rss >> 20
        print(f"\nThe web process ends at {web} MB; load average {os.getloadavg()[0]:.1f}")
    sys.exit(any(row[-1] != "ok" for row in rows))


def measure(stack: Stack, probe: Probe) -> list[object]:
    probe.prepare()
    process = stack.child(probe.process)
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # starts its peak again
    before, busy, started = peak_megabytes(process), processor_seconds(process), time.monotonic()
    readers = 0
    while (answer := probe.send()) is None:  # a file is being read, by a child process
        readers = max([readers, *map(peak_megabytes, process.children())])
        time.sleep(files.POLL_SECONDS)
    seconds, busy = time.monotonic() - started, processor_seconds(process) - busy
    growth = peak_megabytes(process) - before + readers
    status, text = answer
    misses = {
        f"expected {probe.status}": status != probe.status,
        f"unclear: {text[:80]!r}": not re.search(probe.says, text),
        "slow": seconds > probe.seconds,
        "too much memory": growth > probe.megabytes,
    }
    verdict = "; ".join(name for name, missed in misses.items() if missed) or "ok"
    return [probe.name, status, round(seconds * 1000), round(busy * 1000), growth, verdict]


def peak_megabytes(process: psutil.Process) -> int:
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        if peak := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            return int(peak[1]) >> 10
    return 0  # it has just ended


def processor_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


if __name__ == "__main__":
    main()
