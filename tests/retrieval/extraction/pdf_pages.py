"""Builds PDFs with each piece of text at a chosen place, measured from the top left."""

import io

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    StreamObject,
    TextStringObject,
)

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


def annotation(kind, x0, y0, x1, y1, **entries):
    """A value that starts with a slash is a name, and any other is text."""
    box = [x0, HEIGHT - y1, x1, HEIGHT - y0]
    return _object({"Type": "/Annot", "Subtype": f"/{kind}", "Rect": box, **entries})


def _object(value):
    if isinstance(value, dict):
        return _dictionary_of({key: _object(each) for key, each in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_object, value))
    if isinstance(value, int):
        return NumberObject(value)
    return NameObject(value) if value.startswith("/") else TextStringObject(value)


def _dictionary_of(entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def pdf(*pages, title="", password=""):
    """Each page is a list of things to draw, in order, and of annotations."""
    writer = PdfWriter()
    fields = ArrayObject()
    for drawn in pages:
        page = writer.add_blank_page(595, HEIGHT)
        page[NameObject("/Resources")] = _dictionary(Font=_fonts())
        stream = StreamObject()
        stream.set_data("\n".join(each for each in drawn if isinstance(each, str)).encode())
        page.replace_contents(stream)
        for each in drawn:
            if isinstance(each, dict):
                added = writer.add_annotation(page, each)
                fields += [added.indirect_reference] * ("/FT" in each)
    if fields:
        writer.root_object[NameObject("/AcroForm")] = _dictionary(Fields=fields)
    writer.add_metadata({"/Title": title})
    if password:
        writer.encrypt(password)
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def _private_minus():
    """Word gives the Symbol font's characters private codes."""
    table = StreamObject()
    table.set_data(b"begincmap 1 beginbfchar <2d> <f02d> endbfchar endcmap")
    return table


def _fonts():
    simple = {"Type": "Font", "Subtype": "Type1", "Encoding": "WinAnsiEncoding"}
    descriptor = _dictionary(Type="FontDescriptor", FontName="Odd", Flags=NumberObject(4))
    glyphs = _dictionary(
        Type="Font", Subtype="CIDFontType2", BaseFont="Odd", FontDescriptor=descriptor
    )
    return _dictionary(
        Plain=_dictionary(BaseFont="Helvetica", **simple),
        Bold=_dictionary(BaseFont="Helvetica-Bold", **simple),
        Symbols=_dictionary(BaseFont="Helvetica", ToUnicode=_private_minus(), **simple),
        Unmapped=_dictionary(
            Type="Font",
            Subtype="Type0",
            BaseFont="Odd",
            Encoding="Identity-H",
            DescendantFonts=ArrayObject([glyphs]),
        ),
    )


def _dictionary(**entries):
    return _dictionary_of(
        {
            key: NameObject(f"/{value}") if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )
