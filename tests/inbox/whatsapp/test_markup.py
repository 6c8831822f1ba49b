import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbox.channels.whatsapp.markup import from_markdown, split


@pytest.mark.parametrize(
    ("markdown", "whatsapp"),
    [
        ("**bold**, *slanted*, ~~gone~~, `a_b`", "*bold*, _slanted_, ~gone~, `a_b`"),
        ("***both***", "_*both*_"),
        ("## The **rules**\nOne\nTwo", "*The rules*\n\nOne\nTwo"),
        ("* a\n  * b\n* c", "- a\n  - b\n- c"),
        ("3. a\n4. b", "3. a\n4. b"),
        ("> a\n> b", "> a\n> b"),
        ("```sh\n**x**\n```", "```**x**```"),
        ("[Returns](https://example.com/a_b_c)", "Returns (https://example.com/a_b_c)"),
        (
            "<https://example.com/é> https://example.com/a_b",
            "https://example.com/é https://example.com/a_b",
        ),
        ("| Area | Days |\n|-|-|\n| North | **9** |", "- Area: North; Days: *9*"),
        ("2*3*4 <b> R$ 5 & up", "2*3*4 <b> R$ 5 & up"),
        ("[1]: Returns", "[1]: Returns"),
        ("---", "---"),
        ("**CPF** ***.456.789-** ou 123.***.***-**", "*CPF* ***.456.789-** ou 123.***.***-**"),
        ("Pix 0503***6304AB e 0503***6304CD", "Pix 0503***6304AB e 0503***6304CD"),
        (
            "**https://example.com/__a__/b**, **R$ 100.**",
            "*https://example.com/__a__/b*, *R$ 100.*",
        ),
    ],
)
def test_markdown_becomes_whatsapps_marks(markdown, whatsapp):
    assert from_markdown(markdown) == whatsapp


def test_text_is_split_only_past_the_limit_and_at_the_best_place():
    assert split("One. Two.", 9) == ["One. Two."]
    assert split("It costs 1.50. Is it ok? Then pay", 27) == [
        "It costs 1.50. Is it ok?",
        "Then pay",
    ]
    assert split("Steps:\n1. Open the box", 15) == ["Steps:", "1. Open the box"]
    assert split("no stop at all", 9) == ["no stop", "at all"]
    assert split("👍🏽👍🏽", 3) == ["👍🏽", "👍🏽"]


@settings(deadline=None, derandomize=True, database=None)
@given(st.text("ab1.!*_`#>-[]()|~ \n"), st.integers(1, 20))
def test_nothing_is_lost_and_every_piece_fits(markdown, limit):
    text = from_markdown(markdown)
    pieces = split(text, limit)
    assert bool(text) == bool(markdown.strip())
    assert all(piece.strip() and len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
