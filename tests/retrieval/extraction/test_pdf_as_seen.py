"""A PDF says what a viewer shows of it."""

import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.pdf_pages import PICTURE, annotation, pdf, row, rule, text
from tests.retrieval.extraction.reading import read, texts

BODY = "Orders leave our warehouse within two working days."
OLD = text("Shipping is free.", y=200)
# Around that line.
AREA = "70 635 120 20 re"


def line(*parts):
    """Each part is its text, size and rise."""
    drawn = " ".join(f"/Plain {size} Tf {rise} Ts ({words}) Tj" for words, size, rise in parts)
    return f"BT 72 700 Td {drawn} ET"


@pytest.mark.parametrize(
    "unseen",
    [
        [OLD, rule(72, 197, 150, 197)],
        [OLD, "72 645 78 0.6 re f"],
        [OLD, annotation("StrikeOut", 72, 191, 150, 203)],
        [OLD, annotation("Ink", 70, 194, 155, 200, InkList=[[70, 645, 155, 645]])],
        [OLD, annotation("Square", 70, 188, 200, 205, IC=[1, 1, 1])],
        ["1 g", OLD],
        ["3 Tr", OLD],
        [f"{AREA} f", OLD],
        [OLD, f"1 g {AREA} f"],
        ["0 0 9 9 re W n", OLD],
        [text("Shipping is free.", x=700)],
        [text("Shipping is free.", y=200, size=0.5)],
        ["0.7 0.7 -0.7 0.7 400 0 cm", text("DRAFT", y=500, size=60)],
    ],
    ids=[
        "line",
        "bar",
        "review",
        "pen",
        "whited-out",
        "white",
        "unpainted",
        "black",
        "covered",
        "clipped",
        "outside",
        "tiny",
        "slanted",
    ],
)
def test_struck_and_invisible_text_is_left_out_with_a_warning(unseen):
    result = read("a.pdf", pdf([text(BODY), *unseen]))
    assert result.text == BODY
    assert [(each.code, each.params) for each in result.warnings] == [
        ("unseen_text", {"pages": "1"})
    ]


@pytest.mark.parametrize(
    "seen",
    [
        [OLD, rule(72, 202, 150, 202)],
        [f"{AREA} f 1 g", OLD],
        [PICTURE, "3 Tr", OLD],
    ],
    ids=["underlined", "white on black", "recognised scan"],
)
def test_text_that_shows_stays(seen):
    result = read("a.pdf", pdf(["q", *seen, "Q", text(BODY)]))
    assert (result.text, result.warnings) == (f"{BODY}\n\nShipping is free.", [])


def test_a_strike_may_end_inside_a_word():
    assert texts("a.pdf", pdf([text("$20$15 each"), rule(72, 117, 90, 117)])) == ["$15 each"]


def test_a_line_under_a_raised_letter_is_no_strike():
    page = [line(("Rua A, n", 11, 0), ("o", 7, 4), (". 5", 11, 0)), rule(114, 139, 118, 139)]
    result = read("a.pdf", pdf(page))
    assert (result.text, result.warnings) == ("Rua A, no. 5", [])


def test_text_pasted_over_older_text_replaces_it():
    page = [OLD, f"1 g {AREA} f 0 g", text("Shipping is $5.", y=200)]
    assert texts("a.pdf", pdf(page)) == ["Shipping is $5."]


def field(y, kind="/Tx", **entries):
    return annotation("Widget", 200, y - 12, 400, y + 4, FT=kind, T=f"field{y}", **entries)


def test_filled_values_stand_beside_their_labels():
    labels = ["Name", "Region", "Gift", "Urgent", "Secret", "Hidden"]
    page = [
        *(text(label, y=120 + 20 * index) for index, label in enumerate(labels)),
        field(120, V="João Silva"),
        field(140, "/Ch", Ff=1 << 17, V="S", Opt=[["N", "North"], ["S", "South"]]),
        field(160, "/Btn", V="/Yes", AS="/Yes", AP={"N": {"Yes": {}}}),
        field(180, "/Btn", V="/Off", AS="/Off", AP={"N": {"Yes": {}}}),
        field(200, V="hunter2", Ff=1 << 13),
        field(220, V="internal", F=2),
    ]
    assert texts("a.pdf", pdf(page)) == [
        *("Name: João Silva", "Region: South", "Gift: ☒", "Urgent: ☐", "Secret", "Hidden")
    ]


def test_a_note_typed_on_the_page_is_read_and_a_comment_is_not():
    typed = annotation("FreeText", 105, 108, 200, 124, Contents="R$ 10")
    comment = annotation("Text", 300, 108, 320, 124, Contents="Too cheap")
    assert texts("a.pdf", pdf([text("Price:"), typed, comment])) == ["Price: R$ 10"]


def link(*box, address="https://a.example/t"):
    return annotation("Link", *box, A={"S": "/URI", "URI": address})


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        (
            [text("See terms, please."), link(94, 110, 122, 123)],
            "See terms (https://a.example/t), please.",
        ),
        (
            [
                text("Before you order, read our\nterms first."),
                link(183, 110, 205, 123),
                link(72, 124, 99, 137),
            ],
            "Before you order, read our\nterms (https://a.example/t) first.",
        ),
        ([text("a.example/t"), link(72, 110, 140, 123)], "a.example/t"),
        ([text("Print"), link(72, 110, 140, 123, address="javascript:print()")], "Print"),
    ],
    ids=["label", "wrapped", "own address", "script"],
)
def test_a_link_keeps_its_address(page, shown):
    assert " ".join(texts("a.pdf", pdf(page))).split() == shown.split()


@pytest.mark.parametrize(
    ("mark", "shown"),
    [
        (("1", 7, 4), "10^1,"),
        (("1", 11, 4), "10^1,"),
        (("1", 7, 2), "10^1,"),
        (("1", 7, -2), "10_1,"),
    ],
)
def test_a_footnote_mark_never_joins_a_number(mark, shown):
    page = [line(("R$ 10", 11, 0), mark, (", paid once", 11, 0))]
    assert texts("a.pdf", pdf(page)) == [f"R$ {shown} paid once"]


@pytest.mark.parametrize("font", ["Plain", "Symbols"])
@pytest.mark.parametrize(("x", "shown"), [(246, "-5,00"), (200, "- 5,00")])
def test_a_minus_sign_stays_with_its_number(font, x, shown):
    page = [
        *(text("Item", font="Bold"), text("Total", x=250, font="Bold")),
        *(text("Coupon", y=140), text("-", x, 140, font=font), text("5,00", 250, 140)),
        *(text("Mug", y=160), text("9,00", 250, 160)),
    ]
    assert texts("a.pdf", pdf(page)) == [
        f"Item: Coupon | Total: {shown}",
        "Item: Mug | Total: 9,00",
    ]


@pytest.mark.parametrize("last", ["-5", "- 5", "12"])
def test_a_number_at_the_foot_of_the_page_is_not_always_the_pages(last):
    assert texts("a.pdf", pdf([text(BODY), text(last, y=780)])) == [BODY, last]


def test_a_running_header_is_kept_without_the_number_beside_it():
    pages = [[row(40, "Chapter 2: Returns", "", str(number)), text(BODY)] for number in (5, 6)]
    assert texts("a.pdf", pdf(*pages)) == [BODY, BODY, "Chapter 2: Returns"]


def test_page_numbers_that_start_later_are_still_dropped():
    pages = [[text(BODY), text(str(number), y=810)] for number in (5, 6)]
    assert texts("a.pdf", pdf(*pages)) == [BODY, BODY]


@pytest.mark.parametrize(
    "said", ["SAC 0800 123 4567", "No returns on sale items", "Valid until 10/12"]
)
@pytest.mark.parametrize("number", ["", " | Page {}"])
def test_a_running_footer_that_says_something_is_kept_once(said, number):
    pages = [[text(BODY), text(said + number.format(page), y=810)] for page in (1, 2)]
    assert texts("a.pdf", pdf(*pages)) == [BODY, BODY, said]


@pytest.mark.parametrize("font", ["Bold", "Plain"])
@pytest.mark.parametrize("cut", [1, 2, 3])
def test_column_names_survive_wherever_the_page_ends(cut, font):
    rows = [("City", "Zone"), ("Recife", "North"), ("Natal", "North"), ("Itu", "South")]
    first = [
        row(700 + 20 * i, *cells, font="Plain" if i else font) for i, cells in enumerate(rows[:cut])
    ]
    second = [row(60 + 20 * i, *cells) for i, cells in enumerate(rows[cut:])]
    assert texts("a.pdf", pdf([text(BODY), *first], [*second, text(BODY, y=150)])) == [
        BODY,
        *(f"City: {city} | Zone: {zone}" for city, zone in rows[1:]),
        BODY,
    ]


def test_a_repeated_header_over_roomy_rows_is_no_running_header():
    header = row(60, "City", "Zone", font="Bold")
    pages = ([header, row(96, a, "North"), row(132, b, "South")] for a, b in ("AB", "CD"))
    assert read("a.pdf", pdf(*pages)).blocks[-1] == Block("City: D | Zone: South", page=2)


@pytest.mark.parametrize("mark", [rule(20, 197, 500, 197), text("Postage costs 20.", y=200)])
def test_text_that_may_have_been_corrected_carries_a_warning(mark):
    result = read("a.pdf", pdf([text(BODY), OLD, mark]))
    assert "Shipping" in result.text
    assert [each.code for each in result.warnings] == ["marked_text"]


def test_a_frame_drawn_around_text_hides_nothing():
    page = [OLD, annotation("Square", 70, 188, 200, 205, C=[1, 0, 0])]
    assert texts("a.pdf", pdf(page)) == ["Shipping is free."]
