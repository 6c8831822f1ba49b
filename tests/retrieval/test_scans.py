"""Scans and pictures, read by the real Tesseract."""

import numpy as np
import pytest
from PIL import Image, ImageFilter

from retrieval.extraction import extract, fetch_ocr, limits
from retrieval.extraction.ocr import program
from tenants.lib import conda
from tests.retrieval.extraction import samples
from tests.retrieval.extraction.paper import bound, saved, scan, stamped
from tests.retrieval.extraction.pdf_pages import PICTURE, pdf, row, rule, text
from tests.retrieval.extraction.reading import problem
from tests.retrieval.helpers import retrieve
from tests.retrieval.test_uploads import processed, run_import

RETURNS = "A devolução é gratuita até sete dias após a entrega. O reembolso de R$ 49,90 não demora."
WARRANTY = "The warranty lasts two years and covers faults in manufacture."
SHIPPING = "Shipping is free for all orders that are placed in our shop."
ORIENTATION = 0x0112


def offline(*arguments, **options):
    raise conda.NotInstalled


@pytest.fixture(autouse=True)
def tesseract(patient_readers):
    """Fetched here, so that the time limit of no test includes the download."""
    fetch_ocr()


@pytest.fixture
def stored(tmp_path):
    def stored(data):
        (tmp_path / "upload").write_bytes(data)
        return tmp_path / "upload"

    return stored


def test_a_pdf_that_mixes_text_and_turned_scans_is_read_page_by_page(acme, random_vectors):
    pages = [samples.text_pdf("Shipping is free."), scan(text(RETURNS), turn=92)]
    document = processed(acme, "terms.pdf", bound(*pages, scan(text(WARRANTY), turn=180)))
    assert document["text"] == f"Shipping is free.\n\n{RETURNS}\n\n{WARRANTY}"
    assert document["warnings"] == []
    assert retrieve(acme, "reembolso")["sources"][0]["page"] == 2


def test_a_signed_or_stamped_scan_gives_both_texts_and_no_page_gives_one_twice(stored):
    signature = "Documento assinado digitalmente por MARIA DA SILVA em 05/03/2026"
    data = bound(
        stamped(scan(text(RETURNS)), text(signature, y=650, size=7)),
        stamped(scan(text(WARRANTY, y=300)), text("APROVADO", y=305, size=24)),
        stamped(scan(text(SHIPPING, y=400)), text(SHIPPING, y=400), over=False),
        pdf([PICTURE, text("Summer sale", y=500, size=24)]),
    )
    result = extract(stored(data), "a.pdf")
    once = [RETURNS, signature, WARRANTY, "APROVADO", SHIPPING, "Summer sale"]
    assert [block.text for block in result.blocks] == once and not result.warnings


@pytest.mark.parametrize(
    ("drawn", "warnings"),
    [
        ([text(SHIPPING)], ["pages_await_ocr"]),
        (["3 Tr", text(SHIPPING)], []),
        ([text("\n".join([SHIPPING] * 20))], []),
    ],
    ids=["a line", "a text layer", "a page of text"],
)
def test_text_on_a_picture_is_read_without_tesseract(stored, monkeypatch, drawn, warnings):
    monkeypatch.setattr(program, "is_ready", offline)
    result = extract(stored(pdf([PICTURE, *drawn])), "a.pdf")
    assert SHIPPING in result.text and [each.code for each in result.warnings] == warnings


def test_a_photographed_table_keeps_its_headers(stored):
    lines = [rule(66, y, 366, y) for y in (104, 128, 152, 176)]
    lines += [rule(x, 104, x, 176) for x in (66, 216, 366)]
    cells = [row(120, "Serviço", "Preço", font="Bold"), row(144, "Banho", "R$ 45,00")]
    photo = scan(*lines, *cells, row(168, "Tosa completa", "R$ 80,00"), turn=90)
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    assert extract(stored(saved(photo, "JPEG", exif=exif)), "foto.jpg").text.split("\n\n") == [
        "Serviço: Banho | Preço: R$ 45,00",
        "Serviço: Tosa completa | Preço: R$ 80,00",
    ]


def test_a_blurred_line_brings_a_warning(stored):
    page = scan(text(f"{WARRANTY}\n{WARRANTY}"), text(RETURNS, y=200))
    smudge = (500, 500, 1500, 600)
    page.paste(page.crop(smudge).filter(ImageFilter.GaussianBlur(3.4)), smudge)
    result = extract(stored(saved(page, "PNG")), "a.png")
    assert WARRANTY in result.text
    assert [(each.code, each.params) for each in result.warnings] == [
        ("unsure_text", {"pages": "1"})
    ]


def test_a_folders_picture_with_no_words_is_skipped(acme, random_vectors, tmp_path):
    grain = np.random.default_rng(1).integers(0, 255, (40, 40), np.uint8)
    Image.fromarray(grain).resize((240, 240), Image.Resampling.BICUBIC).save(tmp_path / "a.webp")
    (tmp_path / "b.txt").write_text(WARRANTY)
    report = run_import(tmp_path)
    assert "a.webp: a picture with no text" in report
    assert "1 of 1 files imported" in report
    assert len(acme.get("documents")["results"]) == 1


def test_without_tesseract_the_text_pages_are_kept_and_the_same_file_is_read_again(
    acme, random_vectors, monkeypatch, tmp_path
):
    acme.configure(language="en")
    data = bound(samples.text_pdf("Shipping is free."), scan(text(WARRANTY)))
    with monkeypatch.context() as patch:
        patch.setattr(program, "folder", lambda: tmp_path)
        patch.setattr(conda, "install", offline)
        document = processed(acme, "terms.pdf", data, external_id="terms")
        assert document["text"] == "Shipping is free."
        assert "could not download" in str(document["warnings"])
    document = processed(acme, "terms.pdf", data, external_id="terms")
    assert (WARRANTY in document["text"], document["warnings"]) == (True, [])


def test_too_many_scanned_pages_are_refused_before_any_is_read(acme, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SCANNED_PAGES", 2)
    acme.configure(language="en")
    document = processed(acme, "a.pdf", samples.text_pdf(None, None, None))
    assert "has 3 scanned pages and the limit is 2" in document["error"]


def test_a_small_file_of_too_many_pixels_is_refused(stored):
    data = saved(Image.new("1", (11_000, 11_000)), "TIFF", compression="group4")
    assert problem(extract, stored(data), "a.tif").code == "too_many_pixels"


def test_a_page_that_needs_too_much_memory_says_so(stored, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_BYTES", 400 * limits.MEGABYTE)
    data = saved(Image.new("RGBA", (9_000, 9_000)), "PNG", compress_level=1)
    assert problem(extract, stored(data), "a.png").code == "ocr_stopped"
