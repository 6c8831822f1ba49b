from retrieval.chunking import Passage, indexed_text, split_passages
from retrieval.extraction.blocks import Block

# A lead of 200 characters, a line break, and 1,500 of text.
MAX_PASSAGE_LENGTH = 1701


def test_headings_lead_and_pages_divide():
    blocks = [Block("Um.", ("A", "B"), 1), Block("Dois.", ("A", "B"), 2)]
    assert list(split_passages(blocks)) == [
        Passage("A › B\nUm.", "A › B", 1),
        Passage("A › B\nDois.", "A › B", 2),
    ]


def test_endless_text_is_cut_and_nothing_is_lost():
    texts = [passage.text for passage in split_passages([Block("x" * 9000)])]
    assert max(map(len, texts)) <= MAX_PASSAGE_LENGTH
    assert "".join(texts).count("x") == 9000


def test_a_long_record_repeats_its_first_line():
    parts = list(split_passages([Block("Why?\n" + "Because it is so. " * 200, is_record=True)]))
    assert len(parts) > 1
    assert all(part.text.startswith("Why?\n") and part.text.endswith("so.") for part in parts)


def test_an_edit_leaves_most_passages_alone():
    blocks = [Block(f"Rule {number} covers orders placed in the shop.") for number in range(400)]
    before = set(split_passages(blocks))
    blocks[3] = Block("A longer rule takes its place. " * 5)
    assert len(set(split_passages(blocks)) - before) <= 4


def test_only_a_title_that_adds_something_is_indexed():
    assert indexed_text("d8724", "Texto") == "Texto"
    assert indexed_text("Frete", "Frete › Sul\nTexto") == "Frete › Sul\nTexto"
    assert indexed_text("frete_gratis.pdf", "Texto") == "frete gratis\nTexto"
