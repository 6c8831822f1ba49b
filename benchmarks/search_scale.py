"""Measures search at 100,000 passages: recall, latency, and how they grow."""

from pathlib import Path

from benchmarks import services


def main() -> None:
    parser = services.command_line(__doc__)
    parser.add_argument("--plot", type=Path, help="draws recall against latency in this file")
    options = parser.parse_args()
    with services.running(options):
        from benchmarks.scale.run import run

        run(options.data, options.plot)


if __name__ == "__main__":
    main()
