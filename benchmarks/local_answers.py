"""Measures the `local` model end to end, with a customer who picks the right choice or none."""

from benchmarks import services


def main() -> None:
    parser = services.command_line(__doc__)
    parser.add_argument("--ids", choices=["odd", "even"], default="odd", help="tune on even only")
    parser.add_argument("--limit", type=int, default=200, help="questions a set")
    options = parser.parse_args()
    with services.running(options):
        from benchmarks.quality.answers import run

        run(options.data, ids=options.ids, limit=options.limit)


if __name__ == "__main__":
    main()
