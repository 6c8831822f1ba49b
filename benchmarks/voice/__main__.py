"""Asks each shop the same questions typed and spoken, and compares the answers."""

import argparse
from pathlib import Path

from benchmarks import services


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "recordings", type=Path, help="holds CASE.ogg; those that are missing are synthesized"
    )
    parser.add_argument("--voices", type=Path, default=Path(), help="holds Kokoro's NAME.bin")
    parser.add_argument("--sizes", nargs="+", default=["base", "small"])
    parser.add_argument("--languages", nargs="+", default=["pt-br", "en-us"])
    parser.add_argument("--limit", type=int, default=30, help="questions a language")
    parser.add_argument("--libraries", type=Path, help="where requirements.txt was installed")
    parser.set_defaults(home=None)
    options = parser.parse_args()
    with services.running(options):
        from benchmarks.voice.questions import run

        run(options.recordings, options.voices, options.languages, options.sizes, options.limit)


if __name__ == "__main__":
    main()
