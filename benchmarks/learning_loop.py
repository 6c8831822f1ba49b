"""Measures the learning loop on stackfaq-en, with every second document removed."""

from benchmarks import services


def main() -> None:
    parser = services.command_line(__doc__)
    parser.add_argument("--ids", choices=["odd", "even"], default="odd", help="tune on even only")
    parser.add_argument("--documents", type=int, help="only the first so many, for a quick try")
    options = parser.parse_args()
    with services.running(options):
        from benchmarks.learning.run import run

        run(options.data, ids=options.ids, documents=options.documents)


if __name__ == "__main__":
    main()
