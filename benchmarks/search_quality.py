"""Measures how often search finds the right document, beside bm25s and langchain-postgres."""

from benchmarks import services


def main() -> None:
    parser = services.command_line(__doc__)
    parser.add_argument("--ids", choices=["odd", "even"], default="odd", help="tune on even only")
    parser.add_argument("--limit", type=int, default=300, help="questions a set")
    parser.add_argument(
        "--always-ten-every",
        type=int,
        default=1,
        metavar="N",
        help="compares with always reranking ten, which is slow, on every Nth question",
    )
    options = parser.parse_args()
    if min(options.limit, options.always_ten_every) < 1:
        parser.error("--limit and --always-ten-every must be at least 1")
    with services.running(options):
        from benchmarks.quality.run import run

        run(
            options.data,
            ids=options.ids,
            limit=options.limit,
            always_ten_every=options.always_ten_every,
        )


if __name__ == "__main__":
    main()
