"""Builds PDFs with each piece of text at a chosen place, measured from the top left."""

import io

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, StreamObject

HEIGHT = 842
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def text(words, x=72, y=120, size=11, font="Plain"):
    """Lines after the first follow below it."""
    lines = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in words.split("\n"))
    return f"BT /{font} {size} Tf {size * 1.25} TL {x} {HEIGHT - y} Td {lines} ET"


def glyph_numbers(words):
    """Text in a font that does not say which characters its glyphs are."""
    codes = "".join(f"{ord(letter) - 29:04x}" for letter in words)
    return f"BT /Unmapped 11 Tf 72 700 Td <{codes}> Tj ET"


def rule(x0, y0, x1, y1):
    return f"{x0} {HEIGHT - y0} m {x1} {HEIGHT - y1} l S"


def row(y, *cells, font="Plain"):
    return " ".join(text(cell, 72 + 150 * i, y, font=font) for i, cell in enumerate(cells) if cell)


def pdf(*pages, title="", password=""):
    """Each page is a list of things to draw, in order."""
    writer = PdfWriter()
    for drawn in pages:
        page = writer.add_blank_page(595, HEIGHT)
        page[NameObject("/Resources")] = _dictionary(Font=_fonts())
        stream = StreamObject()
        stream.set_data("\n".join(drawn).encode())
        page.replace_contents(stream)
    writer.add_metadata({"/Title": title})
    if password:
        writer.encrypt(password)
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def _fonts():
    simple = {"Type": "Font", "Subtype": "Type1", "Encoding": "WinAnsiEncoding"}
    descriptor = _dictionary(Type="FontDescriptor", FontName="Odd", Flags=NumberObject(4))
    glyphs = _dictionary(
        Type="Font", Subtype="CIDFontType2", BaseFont="Odd", FontDescriptor=descriptor
    )
    return _dictionary(
        Plain=_dictionary(BaseFont="Helvetica", **simple),
        Bold=_dictionary(BaseFont="Helvetica-Bold", **simple),
        Unmapped=_dictionary(
            Type="Font",
            Subtype="Type0",
            BaseFont="Odd",
            Encoding="Identity-H",
            DescendantFonts=ArrayObject([glyphs]),
        ),
    )


def _dictionary(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(f"/{value}") if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )
