from dataclasses import replace

import pytest

from retrieval.extraction import Block, Extraction
from retrieval.ingestion.amending import amend

INTRO = Block("Entregamos em todo o país.", ("Loja",), 1)
NORTH = Block("Região: Norte | Prazo: 9 dias", ("Loja", "Prazos"), 1, is_record=True)
SOUTH = Block("Região: Sul | Prazo: 4 dias", ("Loja", "Prazos"), 2, is_record=True)
FAQ = Block("Posso trocar?\n\nSim, em 30 dias.", ("Loja", "Trocas"), 3, is_record=True)
READ = Extraction("Loja", [INTRO, NORTH, SOUTH, FAQ], [])
EAST = "Região: Leste | Prazo: 1 dia"


@pytest.mark.parametrize(
    ("old", "new", "blocks"),
    [
        ("30", "60", [INTRO, NORTH, SOUTH, replace(FAQ, text=FAQ.text.replace("30", "60"))]),
        (NORTH.text, "", [INTRO, SOUTH, FAQ]),
        (
            SOUTH.text,
            f"{SOUTH.text}\n\n{EAST}",
            [INTRO, NORTH, SOUTH, replace(SOUTH, text=EAST), FAQ],
        ),
        ("Trocas", "Volta", [INTRO, NORTH, SOUTH, replace(FAQ, headings=("Loja", "Volta"))]),
        ("Trocas", "", [INTRO, NORTH, SOUTH, replace(FAQ, headings=("Loja",))]),
        (
            f"{NORTH.text}\n\n{SOUTH.text}\n\nTrocas",
            "Região: Sul | Prazo: 5 dias\n\nTrocas",
            [INTRO, replace(SOUTH, text="Região: Sul | Prazo: 5 dias"), FAQ],
        ),
    ],
)
def test_an_edit_keeps_headings_pages_and_rows(old, new, blocks):
    assert amend(READ, READ.text.replace(old, new)).blocks == blocks
