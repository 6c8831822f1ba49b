import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.pdf_pages import PICTURE, glyph_numbers, pdf, text
from tests.retrieval.extraction.reading import problem, read, texts

BODY = "Orders leave our warehouse within two working days."
LEFT = [
    "Returns are accepted for thirty days",
    "after delivery, as long as the goods",
    "are unused and still in their own box",
    "with every label that came on them.",
]
RIGHT = [
    "Shipping is free for orders that cost",
    "more than fifty dollars, and we send",
    "a tracking code as soon as the parcel",
    "has been handed over to the carrier.",
]


def test_larger_and_bolder_lines_are_headings_and_the_largest_is_the_title():
    page = [
        text("Store policy", y=80, size=22),
        text("Shipping", y=120, size=15),
        text("When do orders leave?", y=150, font="Bold"),
        text(BODY, y=164),
        text("Returns", y=200, size=15),
        text("Never send cash.", y=230, font="Bold"),
    ]
    result = read("a.pdf", pdf(page, title="Microsoft Word - policy.doc"))
    assert result.title == "Store policy"
    assert result.blocks == [
        Block(BODY, ("Store policy", "Shipping", "When do orders leave?"), 1),
        Block("Never send cash.", ("Store policy", "Returns"), 1),
    ]


@pytest.mark.parametrize(("stated", "title"), [("Frete", "Frete"), ("untitled", ""), ("a.doc", "")])
def test_the_stated_title_counts_unless_it_is_a_placeholder(stated, title):
    assert read("a.pdf", pdf([text(BODY)], title=stated)).title == title


def test_wrapped_lines_are_rejoined_and_list_items_are_not():
    page = [text("\n".join(LEFT)), text("• Pack it\n• Send it", y=200)]
    assert texts("a.pdf", pdf(page)) == [" ".join(LEFT), "• Pack it\n• Send it"]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("devolu-\nção", "devolução"),
        ("segunda-\nfeira", "segunda-feira"),
        ("devolvê-\nlo", "devolvê-lo"),
        ("SKU-\n9201", "SKU-9201"),
        ("couve-\n-flor", "couve-flor"),
        ("porta-malas e porta-\nmalas", "porta-malas e porta-malas"),
    ],
)
def test_only_a_hyphen_that_breaks_a_word_goes(broken, whole):
    assert texts("a.pdf", pdf([text(f"Veja {broken} aqui.")])) == [f"Veja {whole} aqui."]


def test_a_sentence_cut_by_a_page_is_finished_and_the_rest_keeps_its_page():
    data = pdf([text("Refunds reach your card with-", y=700)], [text("in ten days. Call us.")])
    assert read("a.pdf", data).blocks == [
        Block("Refunds reach your card within ten days.", page=1),
        Block("Call us.", page=2),
    ]


@pytest.mark.parametrize("footer", ["{}", "Página {} de 12", "Acme Ltd | {}", "Acme - Page {}"])
@pytest.mark.parametrize("count", [2, 12])
def test_running_headers_footers_and_page_numbers_are_dropped(footer, count):
    bodies = [f"Rule {number} applies to every order." for number in range(1, count + 1)]
    pages = [
        [text("Acme handbook", y=40), text(body, y=80), text(footer.format(number), y=810)]
        for number, body in enumerate(bodies, start=1)
    ]
    assert texts("a.pdf", pdf(*pages)) == bodies


@pytest.mark.parametrize("drawn_across", [True, False])
def test_two_columns_are_read_one_after_the_other(drawn_across):
    places = [(side, line) for side in (0, 1) for line in range(4)]
    if drawn_across:
        places.sort(key=lambda place: place[1])
    columns = [text((LEFT, RIGHT)[side][i], 72 + 200 * side, 160 + 14 * i) for side, i in places]
    page = [text(BODY), *columns, text(BODY, y=260)]
    assert texts("a.pdf", pdf(page)) == [BODY, " ".join(LEFT), " ".join(RIGHT), BODY]


def test_a_page_that_lies_on_its_side_reads_the_same():
    page = ["0 1 -1 0 842 0 cm", text("\n".join(LEFT), y=400)]
    assert texts("a.pdf", pdf(page)) == [" ".join(LEFT)]


def test_a_slanted_watermark_is_dropped():
    page = [text(BODY), "0.7 0.7 -0.7 0.7 400 0 cm", text("DRAFT", y=500, size=60)]
    assert texts("a.pdf", pdf(page)) == [BODY]


def test_a_font_without_characters_is_refused_as_garbled():
    assert problem(read, "a.pdf", pdf([glyph_numbers(BODY)])).code == "garbled"


def test_a_garbled_page_among_good_ones_warns_and_a_blank_one_does_not():
    result = read("a.pdf", pdf([text(BODY)], [glyph_numbers(BODY)], []))
    assert result.text == BODY
    assert result.warnings[0].params == {"count": 1, "total": 3, "pages": "2"}


def test_a_scanners_stamp_is_no_text_layer():
    page = [PICTURE, text("Scanned with PhoneScan", y=820)]
    assert problem(read, "a.pdf", pdf(page)).code == "scanned"


def test_every_page_of_a_long_file_is_read_and_numbered():
    pages = [[text(f"Item {number} is in stock.")] for number in range(1, 206)]
    assert read("a.pdf", pdf(*pages)).blocks == [
        Block(f"Item {number} is in stock.", page=number) for number in range(1, 206)
    ]


def test_a_page_that_ends_early_takes_nothing_from_the_next():
    data = pdf([text("\n".join(LEFT[:3]))], [text(BODY)])
    assert read("a.pdf", data).blocks[-1] == Block(BODY, page=2)
