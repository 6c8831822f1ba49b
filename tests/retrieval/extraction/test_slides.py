import io

import pytest
from PIL import Image
from pptx import Presentation
from pptx.util import Cm

from retrieval.extraction import Block
from tests.retrieval.extraction.reading import problem, read, texts
from tests.retrieval.extraction.workbooks import saved

COVER, BULLETS, TITLE_ONLY, BLANK = 0, 1, 5, 6


@pytest.fixture
def deck():
    return Presentation()


def slide(deck, layout, *placeholders):
    added = deck.slides.add_slide(deck.slide_layouts[layout])
    for placeholder, text in zip(added.placeholders, placeholders, strict=False):
        placeholder.text = text
    return added


def box(shapes, text, left, top):
    added = shapes.add_textbox(Cm(left), Cm(top), Cm(8), Cm(2))
    added.text = text
    return added


def test_what_the_audience_sees_is_read_under_each_slides_title(deck):
    slide(deck, COVER, "Guia da loja", "Edição de março")
    slide(deck, BULLETS, "Rascunho", "Trocas em 90 dias").element.set("show", "0")
    shown = slide(deck, BULLETS, "Trocas", "Em 30 dias\nCom nota")
    shown.notes_slide.notes_text_frame.text = "Aceite até 45 se insistirem."
    box(shown.shapes, "Texto de reserva", -20, 3)
    box(shown.shapes, "Em 7 dias", 1, 17).element.xpath(".//a:r")[0].get_or_add_rPr().set(
        "strike", "sngStrike"
    )
    result = read("a.pptx", saved(deck))
    assert (result.title, result.warnings) == ("Guia da loja", [])
    assert result.blocks == [
        Block("Edição de março", ("Guia da loja",), 1),
        Block("Em 30 dias\nCom nota", ("Trocas",), 3),
    ]


def test_boxes_are_read_by_their_place_and_columns_stay_together(deck):
    shapes = slide(deck, BLANK).shapes
    box(shapes.add_group_shape().shapes, "R$ 90", 12, 5)
    for text, left, top in [("Plus", 12, 2), ("R$ 50", 1, 5), ("Básico", 1, 2)]:
        box(shapes, text, left, top)
    assert texts("a.pptx", saved(deck)) == ["Básico", "R$ 50", "Plus", "R$ 90"]


def test_a_tables_rows_keep_their_header_and_merged_cells(deck):
    table = slide(deck, TITLE_ONLY, "Frete").shapes.add_table(3, 2, 0, Cm(5), Cm(20), Cm(6)).table
    for cell, text in zip(
        table.iter_cells(), ["Região", "Dias", "Sul", "3", "Norte"], strict=False
    ):
        cell.text = text
    table.cell(1, 1).merge(table.cell(2, 1))
    assert texts("a.pptx", saved(deck)) == ["Região: Sul | Dias: 3", "Região: Norte | Dias: 3"]


def test_a_slide_that_is_a_picture_is_named(deck):
    picture = io.BytesIO()
    Image.new("L", (9, 9)).save(picture, "PNG")
    slide(deck, BLANK).shapes.add_picture(picture, 0, 0)
    assert problem(read, "a.pptx", saved(deck)).code == "only_pictures"
    slide(deck, BULLETS, "Trocas", "Em 30 dias")
    (warning,) = read("a.pptx", saved(deck)).warnings
    assert (warning.code, warning.params) == ("pictured_slides", {"pages": "1"})
