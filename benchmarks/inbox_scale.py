"""Times the inbox's pages with 100,000 conversations and a million messages, against 1,000."""

import argparse
from pathlib import Path

from benchmarks import services


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="keeps the loaded databases here between runs")
    parser.add_argument("--only", default="", help="times the pages whose title matches this")
    parser.set_defaults(libraries=None)
    with services.running(options := parser.parse_args()):
        from benchmarks.inbox.run import run

        run(options.only)


if __name__ == "__main__":
    main()
