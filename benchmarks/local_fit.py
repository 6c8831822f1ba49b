"""Prints the weights for agents/local/confidence.py."""

from benchmarks import services


def main() -> None:
    parser = services.command_line(__doc__)
    parser.add_argument("--limit", type=int, default=200, help="questions a public set")
    options = parser.parse_args()
    with services.running(options):
        from benchmarks.quality.fitting import run

        run(options.data, options.limit)


if __name__ == "__main__":
    main()
