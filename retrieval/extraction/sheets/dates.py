"""A date, a time or a duration as its format shows it."""

import re
from datetime import date, datetime, time, timedelta

from retrieval.extraction.sheets.codes import literal, sections

Moment = datetime | date | time | timedelta

DAY_ZERO = datetime(1899, 12, 30)
MONTHS = "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
WEEKDAYS = "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo"
# These stand for the date format of whichever computer opens the file. English has no one order
# of day and month, so it gets one that cannot be misread.
SHORT_DATES = ("mm-dd-yy", "m/d/yy")
LONG_DATE, SYSTEM_TIME = ("[$-f800]", "[$-x-sysdate]"), ("[$-f400]", "[$-x-systime]")


def shown_date(value: Moment, code: str, is_portuguese: bool) -> str:
    moment = _as_datetime(value)
    tokens = sections(_local_code(code, is_portuguese))[0].tokens
    kinds = [token.lower() for token in tokens]
    if "." not in kinds or "0" not in kinds:
        moment = min(moment, datetime.max - timedelta(seconds=1)) + timedelta(seconds=0.5)
    parts = _parts(moment, is_portuguese, has_half_days="am/pm" in kinds or "a/p" in kinds)
    decimals = iter(f"{moment:%f}")
    shown = []
    for index, kind in enumerate(kinds):
        if kind in ("m", "mm") and _means_minutes(kinds, index):
            shown.append(f"{moment.minute:0{len(kind)}}")
        elif kind == "0":
            shown.append(next(decimals, "0"))
        else:
            shown.append(parts.get(kind) or ("" if kind == "@" else literal(tokens[index])))
    return " ".join("".join(shown).split())


def _as_datetime(value: Moment) -> datetime:
    if isinstance(value, timedelta):
        return DAY_ZERO + value
    if isinstance(value, time):
        return datetime.combine(DAY_ZERO, value)
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def _local_code(code: str, is_portuguese: bool) -> str:
    short = "dd/mm/yyyy" if is_portuguese else "yyyy-mm-dd"
    if code.lower().startswith(LONG_DATE):
        return 'dddd, d "de" mmmm "de" yyyy' if is_portuguese else "dddd, mmmm d, yyyy"
    if code.lower().startswith(SYSTEM_TIME):
        return "hh:mm:ss"
    if code in SHORT_DATES or code.lower() == "general":
        return short
    return f"{short} hh:mm" if code == "m/d/yy h:mm" else code


def _means_minutes(kinds: list[str], index: int) -> bool:
    """An "m" is a month, unless it follows hours or comes before seconds."""
    before, after = (
        next((kind.strip("[")[0] for kind in side if re.fullmatch(r"\[?[ymdhs]+\]?", kind)), "")
        for side in (kinds[:index][::-1], kinds[index + 1 :])
    )
    return before == "h" or after == "s"


def _parts(moment: datetime, is_portuguese: bool, has_half_days: bool) -> dict[str, str]:
    month = MONTHS.split()[moment.month - 1] if is_portuguese else f"{moment:%B}"
    weekday = WEEKDAYS.split()[moment.weekday()] if is_portuguese else f"{moment:%A}"
    half = "AM" if moment.hour < 12 else "PM"
    parts = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "am/pm": half, "a/p": half[0]}
    parts |= {"ddd": weekday[:3], "dddd": weekday, "y": f"{moment:%y}", "yy": f"{moment:%y}"}
    parts |= {"yyy": str(moment.year), "yyyy": str(moment.year)}
    hour = (moment.hour % 12 or 12) if has_half_days else moment.hour
    for kind, number in {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}.items():
        parts |= {kind: str(number), kind * 2: f"{number:02}"}
    for kind, seconds in {"h": 3600, "m": 60, "s": 1}.items():
        elapsed = int((moment - DAY_ZERO).total_seconds() / seconds)
        parts |= {f"[{kind}]": str(elapsed), f"[{kind * 2}]": f"{elapsed:02}"}
    return parts
