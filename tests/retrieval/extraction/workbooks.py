"""Builds a workbook from rows. A cell is a value, or a value and its number format."""

import io

from openpyxl import Workbook
from openpyxl.styles import Font


def workbook(rows, merged=(), bold=(), name="Sheet1"):
    book = Workbook()
    book.active.title = name
    fill(book.active, rows, merged, bold)
    return book


def fill(sheet, rows, merged=(), bold=()):
    for number, row in enumerate(rows, start=1):
        for column, given in enumerate(row, start=1):
            value, code = given if isinstance(given, tuple) else (given, None)
            cell = sheet.cell(number, column, value)
            cell.number_format = code or cell.number_format
            cell.font = Font(bold=number in bold)
    for cells in merged:
        sheet.merge_cells(cells)


def saved(book):
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def xlsx(rows, **options):
    return saved(workbook(rows, **options))
