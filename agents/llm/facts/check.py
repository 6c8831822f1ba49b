from collections.abc import Iterable, Iterator
from itertools import islice

from agents.llm.facts.amounts import Amount, take_amounts
from agents.llm.facts.codes import codes_in, is_code_in
from agents.llm.facts.dates import Date, take_dates
from agents.llm.facts.spelling import GAP, plain
from inbox.language import detect_language

MOST_NAMED = 5


def invented_in(reply: str, known: Iterable[str], language: str) -> list[str]:
    """The reply's prices, dates and codes that no known text holds. Most replies state none, and
    `known` is then not read. `language` says how to read 05/03 in a text that does not show it.
    """
    dates, amounts, rest = _read(plain(reply), language)
    dates = [date for date in dict.fromkeys(dates) if date.is_sure]
    amounts = [amount for amount in dict.fromkeys(amounts) if amount.is_sure]
    codes = list(dict.fromkeys(codes_in(rest)))
    if not (dates or amounts or codes):
        return []
    unknown = _unknown(dates, amounts, codes, [plain(text) for text in known], language)
    return list(dict.fromkeys(islice(unknown, MOST_NAMED)))


def _unknown(
    dates: list[Date], amounts: list[Amount], codes: list[str], known: list[str], language: str
) -> Iterator[str]:
    read = [_read(text, language) for text in known]
    known_amounts = {amount for _dates, each, _rest in read for amount in each}
    for amount in amounts:
        if not any(map(amount.is_told_by, known_amounts)):
            yield amount.words
    days = {day for each, _amounts, _rest in read for date in each for day in date.readings}
    for date in dates:
        if not any(reading.is_told_by(day) for reading in date.readings for day in days):
            yield date.words
    everything = GAP.join(known)
    yield from (code for code in codes if not is_code_in(code, everything))


def _read(text: str, language: str) -> tuple[list[Date], list[Amount], str]:
    dates, rest = take_dates(text, is_day_first=detect_language([text], language) == "pt-br")
    return dates, *take_amounts(rest)
