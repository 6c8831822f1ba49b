import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.pdf_pages import pdf, row, rule, text
from tests.retrieval.extraction.reading import read, texts


@pytest.mark.parametrize("font", ["Bold", "Plain"])
def test_a_borderless_row_keeps_its_column_names_past_empty_cells(font):
    page = [
        row(120, "Plan", "Seats", "Price", font=font),
        row(140, "Basic", "", "$10"),
        row(160, "Team", "5", "$40"),
        text("Prices include tax and hold until the end of the year.", y=185),
    ]
    assert texts("a.pdf", pdf(page)) == [
        "Plan: Basic | Price: $10",
        "Plan: Team | Seats: 5 | Price: $40",
        "Prices include tax and hold until the end of the year.",
    ]


def test_a_borderless_table_of_sentences_is_not_taken_for_two_columns():
    page = [
        row(120, "Question", "Answer", font="Bold"),
        row(
            145,
            "Can I return what I\nbought on sale?",
            "Yes, if you still have\nthe paper receipt.",
        ),
        row(
            185, "How long does it take\nto get a refund?", "Up to ten days after\nwe get it back."
        ),
    ]
    assert texts("a.pdf", pdf(page)) == [
        "Can I return what I bought on sale?\nYes, if you still have the paper receipt.",
        "How long does it take to get a refund?\nUp to ten days after we get it back.",
    ]


def test_ruled_cells_may_wrap_and_merge():
    page = [
        *(rule(68, y, 518, y) for y in (105, 125, 180, 200)),
        rule(218, 160, 518, 160),
        *(rule(x, 105, x, 200) for x in (68, 218, 518)),
        rule(368, 105, 368, 180),
        row(120, "Region", "Service", "Time", font="Bold"),
        row(140, "South", "Ground", "Five days after\nPayment"),
        row(175, "", "Air", "Two days"),
        row(195, "North", "On request"),
    ]
    assert texts("a.pdf", pdf(page)) == [
        "Region: South | Service: Ground | Time: Five days after Payment\n"
        "Service: Air | Time: Two days",
        "Region: North | Service / Time: On request",
    ]


@pytest.mark.parametrize("repeats_header", [True, False])
def test_column_names_follow_a_table_to_the_next_page(repeats_header):
    header = row(60, "City", "Zone", font="Bold")
    first = [header, row(80, "Recife", "North"), row(100, "Natal", "North")]
    second = [header] * repeats_header + [row(80, "Santos", "South"), row(100, "Itu", "South")]
    assert read("a.pdf", pdf(first, second)).blocks[2:] == [
        Block("City: Santos | Zone: South", page=2),
        Block("City: Itu | Zone: South", page=2),
    ]


def test_bold_labels_down_the_side_name_their_rows():
    page = [
        *(text("Colour", font="Bold"), text("Blue", x=200)),
        *(text("Material", y=140, font="Bold"), text("Steel", x=200, y=140)),
    ]
    assert texts("a.pdf", pdf(page)) == ["Colour: Blue", "Material: Steel"]
