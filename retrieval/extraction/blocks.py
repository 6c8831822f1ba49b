"""What reading a file yields, whatever its format."""

from dataclasses import dataclass

from retrieval.extraction.problems import Problem


@dataclass(frozen=True)
class Block:
    """A paragraph, a list, a table row or a record, as plain text."""

    text: str
    headings: tuple[str, ...] = ()
    page: int | None = None
    # A FAQ entry or a CSV row stands alone: it never shares a passage with its neighbours.
    is_record: bool = False


@dataclass(frozen=True)
class Extraction:
    title: str
    blocks: list[Block]
    warnings: list[Problem]

    @property
    def text(self) -> str:
        """The whole document in order, with each heading where its section begins."""
        parts: list[str] = []
        previous: tuple[str, ...] = ()
        for block in self.blocks:
            parts.extend(
                heading
                for depth, heading in enumerate(block.headings, start=1)
                if block.headings[:depth] != previous[:depth]
            )
            parts.append(block.text)
            previous = block.headings
        return "\n\n".join(parts)
