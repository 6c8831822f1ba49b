"""A DOCX says what Word shows of it."""

import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.reading import read, texts
from tests.retrieval.extraction.samples import docx_of, paragraph


def tag(name, value):
    return f'<w:{name} w:val="{value}"/>'


def run(words, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{words}</w:t></w:r>"


def para(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def style(name, inside, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{tag("name", name)}{inside}</w:style>'


def in_list(number=1, depth=0):
    return f"<w:numPr>{tag('ilvl', depth)}{tag('numId', number)}</w:numPr>"


def item(words, number=1, depth=0, formatting="", mark=""):
    return para(run(words, formatting), properties=f"{in_list(number, depth)}<w:rPr>{mark}</w:rPr>")


def level(text, kind="decimal", depth=0, start=1, more=""):
    inside = tag("start", start) + tag("numFmt", kind) + tag("lvlText", text) + more
    return f'<w:lvl w:ilvl="{depth}">{inside}</w:lvl>'


def definition(*levels, number=1):
    return (
        f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'
        + instance(number, of=number)
    )


def instance(number, overrides="", of=1):
    return f'<w:num w:numId="{number}">{tag("abstractNumId", of)}{overrides}</w:num>'


def lines(*body, **parts):
    text = read("a.docx", docx_of("".join(body), **parts)).text
    return [line.strip() for line in text.split("\n") if line]


STYLES = style("Old", "<w:rPr><w:strike/></w:rPr>") + style("Older", tag("basedOn", "Old"))
STYLES += style("Note", f"<w:rPr>{tag('vertAlign', 'superscript')}</w:rPr>", "character")


@pytest.mark.parametrize(
    "formatting",
    ["<w:strike/>", "<w:dstrike/>", "<w:vanish/>", tag("rStyle", "Older"), tag("color", "FFFFFF")],
)
def test_struck_and_hidden_text_is_left_out(formatting):
    body = para(run("A entrega é grátis. ", formatting), run("Custa dez."))
    assert lines(body, styles=STYLES) == ["Custa dez."]


def test_a_run_can_undo_its_paragraphs_strike():
    body = para(run("Grátis. "), run("Dez.", tag("strike", 0)), properties=tag("pStyle", "Older"))
    assert lines(body, styles=STYLES) == ["Dez."]


def test_white_text_on_a_colour_stays():
    shading = '<w:shd w:val="clear" w:fill="003366"/>'
    assert lines(para(run("Dez.", tag("color", "FFFFFF")), properties=shading)) == ["Dez."]


@pytest.mark.parametrize(
    "formatting", [tag("vertAlign", "superscript"), tag("rStyle", "Note"), tag("position", 6)]
)
def test_a_typed_footnote_mark_never_joins_a_number(formatting):
    assert lines(para(run("R$ 10"), run("1", formatting)), styles=STYLES) == ["R$ 10^1"]


def test_a_footnote_follows_its_paragraph_without_its_struck_words():
    note = para(run("Grátis. ", "<w:strike/>"), run("No Sul."))
    body = para(run("R$ 10"), '<w:r><w:footnoteReference w:id="2"/></w:r>')
    assert lines(body, footnotes=f'<w:footnote w:id="2">{note}</w:footnote>') == [
        "R$ 10[1]",
        "[1] No Sul.",
    ]


def test_clauses_count_on_past_the_text_between_them():
    numbering = definition(level("Cláusula %1", start=7))
    assert lines(item("Frete"), paragraph("Dez."), item("Trocas"), numbering=numbering) == [
        "Cláusula 7 Frete",
        "Dez.",
        "Cláusula 8 Trocas",
    ]


@pytest.mark.parametrize(
    ("kind", "language", "start", "shown"),
    [
        ("upperRoman", "pt-BR", 14, "XIV)"),
        ("lowerLetter", "pt-BR", 28, "bb)"),
        ("decimalZero", "pt-BR", 7, "07)"),
        ("ordinal", "pt-BR", 2, "2º)"),
        ("ordinal", "en-US", 2, "2nd)"),
        ("ordinalText", "pt-BR", 7, "Sétimo)"),
        ("cardinalText", "en-GB", 7, "Seven)"),
        ("bullet", "pt-BR", 1, "-"),
    ],
)
def test_numbers_have_their_format(kind, language, start, shown):
    defaults = f"<w:rPrDefault><w:rPr>{tag('lang', language)}</w:rPr></w:rPrDefault>"
    numbering = definition(level("%1)", kind, start=start))
    styles = f"<w:docDefaults>{defaults}</w:docDefaults>"
    assert lines(item("A"), numbering=numbering, styles=styles) == [f"{shown} A"]


def test_an_unknown_format_is_counted_plainly_with_a_warning():
    result = read("a.docx", docx_of(item("A"), numbering=definition(level("%1.", "hebrew1"))))
    assert (result.text, [each.code for each in result.warnings]) == ("1. A", ["unknown_numbering"])


@pytest.mark.parametrize(
    ("more", "inner"),
    [("", ["I.a", "I.b", "II.a"]), (tag("lvlRestart", 0) + "<w:isLgl/>", ["1.1", "1.2", "2.3"])],
)
def test_inner_levels_restart_unless_told_not_to(more, inner):
    numbering = definition(level("%1", "upperRoman"), level("%1.%2", "lowerLetter", 1, more=more))
    found = lines(*(item("x", depth=depth) for depth in (0, 1, 1, 0, 1)), numbering=numbering)
    assert found == [f"{label} x" for label in ("I", *inner[:2], "II", inner[2])]


def test_a_list_continues_another_unless_it_restarts():
    restart = f'<w:lvlOverride w:ilvl="0">{tag("startOverride", 1)}</w:lvlOverride>'
    numbering = definition(level("%1.")) + instance(2) + instance(3, restart)
    found = lines(*(item("x", number) for number in (1, 2, 3, 3)), numbering=numbering)
    assert found == ["1. x", "2. x", "1. x", "2. x"]


def test_styles_number_headings_and_paragraphs():
    numbered = f"<w:pPr><w:numPr>{tag('numId', 1)}</w:numPr></w:pPr>"
    styles = style("Heading1", numbered) + style("Item", numbered)
    styles += style("Term", tag("basedOn", "Item"))
    numbering = definition(level("Art. %1"), level("%1.%2", depth=1, more=tag("pStyle", "Item")))
    body = paragraph("# Frete") + para(run("Dez."), properties=tag("pStyle", "Term"))
    body += para(run("Só no Sul."), properties=tag("pStyle", "Term") + in_list(0))
    assert read("a.docx", docx_of(body, styles=styles, numbering=numbering)).blocks == [
        Block("1.1 Dez.", ("Art. 1 Frete",)),
        Block("Só no Sul.", ("Art. 1 Frete",)),
    ]


def test_a_struck_clause_keeps_its_number_and_a_deleted_or_hidden_one_has_none():
    deleted = para(f"<w:del>{run('B')}</w:del>", properties=f"{in_list()}<w:rPr><w:del/></w:rPr>")
    hidden = item("C", formatting="<w:vanish/>", mark="<w:vanish/>")
    body = item("A", formatting="<w:strike/>"), deleted, hidden, item("D")
    assert lines(*body, numbering=definition(level("%1."))) == ["2. D"]


def simple_field(instruction, result):
    return f"<w:fldSimple w:instr='{instruction}'>{run(result)}</w:fldSimple>"


def test_headers_and_footers_come_once_without_page_numbers():
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header1"/>'
        '<w:headerReference w:type="first" r:id="header2"/>'
        '<w:footerReference w:type="default" r:id="footer1"/></w:sectPr>'
    )
    number = (
        run(" | Página "),
        simple_field("PAGE", "1"),
        run(" de "),
        simple_field("NUMPAGES", "9"),
    )
    data = docx_of(
        paragraph("# Frete") + para(run("Dez."), properties=section) + section,
        links={"site": "https://loja.example"},
        header1=paragraph("Válido até maio"),
        header2=paragraph("Desligado"),
        footer1=para(f'<w:hyperlink r:id="site">{run("SAC 0800")}</w:hyperlink>', *number),
    )
    result = read("a.docx", data)
    assert result.title == "Frete"
    assert result.blocks == [
        Block("Dez.", ("Frete",)),
        Block("Válido até maio"),
        Block("SAC 0800 (https://loja.example)"),
    ]


def test_fields_and_breaks_lose_nothing():
    link = simple_field('HYPERLINK "https://loja.example/a"', "site")
    body = para(run("Item "), simple_field("REF a", "7"), '<w:r><w:br w:type="page"/></w:r>', link)
    assert texts("a.docx", docx_of(body)) == ["Item 7\nsite (https://loja.example/a)"]


def test_an_embedded_file_gives_a_warning():
    result = read("a.docx", docx_of(paragraph("Dez.") + '<w:altChunk r:id="a"/>'))
    assert [each.code for each in result.warnings] == ["unread_objects"]


def test_a_nudge_of_half_a_point_makes_no_footnote_mark():
    assert lines(para(run("R$ 1"), run("50", tag("position", 1)))) == ["R$ 150"]
