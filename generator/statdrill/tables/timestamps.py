"""A column of timestamps, as forms and LMSs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from statdrill.problem import Record

DAY_ZERO = date(1899, 12, 30)
"""Spreadsheets count days from here."""
# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "jan janv ene gen january januar jänner janvier enero gennaio janeiro januari",
    "feb févr fev february februar février febrero febbraio fevereiro februari",
    "mar mrz mär mrt march märz mars marzo março maart",
    "apr avr abr april avril abril aprile",
    "may mai mag mei maj mayo maggio maio",
    "jun giu june juni juin junio giugno junho",
    "jul juil lug july juli juillet julio luglio julho",
    "aug ago august août agosto augustus",
    "sep sept set september septembre septiembre setiembre settembre setembro",
    "oct okt ott out october oktober octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec dez déc dic december dezember décembre diciembre dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_IN_WORDS = re.compile(
    r"\D*(?P<day>\d\d?)(?:\.|er|º)? (?:de )?(?P<month>[^\W\d]+)\.?,? (?:del? )?(?P<year>\d{4}),?"
    r"(?: (?:um|à|a las?|às|alle(?: ore)?|om)\b)?(?P<clock>.*?)(?: Uhr| uur)?"
)
_HALF_DAY = re.compile(r"\b([ap])\. ?m\.", re.IGNORECASE)
_DOTTED_CLOCK = re.compile(r"(?<=[\d,] ) ?\d\d?\.\d\d(\.\d\d)?(?= |$)")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_OFFSET = re.compile(r"\b(?:GMT|UTC) ?([-+])(\d\d?):?(\d\d)?")
_NUMBER = re.compile(r"\d{5}([.,]\d+)?|\d{10}")
# Only abbreviations with one meaning. Any other counts as no zone.
_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
    "EET": 2, "EEST": 3, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8,
    "PDT": -7, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip


class Times(Record, frozen=True):
    at: dict[str, datetime | None]
    """By text, in its own zone or with none. None where the text is not a date and time."""
    otherwise: dict[str, datetime | None] | None = None
    """The same with day and month exchanged, if the column leaves that open."""


def read_times(texts: Iterable[str]) -> Times:
    column = [text for text in dict.fromkeys(texts) if text]
    dates = [found for text in column if (found := _DAY_AND_MONTH.search(text))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in dates)
    month_first = any(int(found[3]) > 12 for found in dates)

    def reading(day_first: bool) -> dict[str, datetime | None]:
        return {text: _moment(text, day_first) for text in column}

    if day_first != month_first or not dates:
        return Times(reading(day_first))
    likelier, other = sorted((reading(False), reading(True)), key=_unlikeliness)
    return Times(likelier, other if other != likelier else None)


def _unlikeliness(reading: dict[str, datetime | None]) -> tuple[timedelta, timedelta]:
    """Ranks a reading of dates: work comes in over days, not months, and is graded soon after."""
    now = datetime.now(UTC)
    moments = [moment.astimezone() for moment in reading.values() if moment] or [now]
    return max(moments) - min(moments), abs(now - max(moments))


def _moment(text: str, day_first: bool) -> datetime | None:
    try:
        moment = _parsed(" ".join(text.split()), day_first)
        moment.astimezone(UTC)  # fails for a year or an offset that no clock shows
        return moment
    except (ValueError, OverflowError, OSError):
        return None


def _parsed(text: str, day_first: bool) -> datetime:
    from dateutil import parser

    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        if number >= 1e9:
            return datetime.fromtimestamp(number, UTC)
        return datetime.combine(DAY_ZERO, time()) + timedelta(seconds=round(number * 86_400))
    with suppress(ValueError):  # the usual form, and many times faster
        return datetime.fromisoformat(text)
    if len(text) > 100:
        raise ValueError(text)
    if (found := _IN_WORDS.fullmatch(text)) and (month := MONTHS.get(found["month"].lower())):
        text = f"{found['year']}-{month:02}-{found['day']:0>2} {found['clock']}"
    text = _DOTTED_CLOCK.sub(lambda clock: clock[0].replace(".", ":"), _HALF_DAY.sub(r"\1m", text))
    # dateutil would read GMT-5 as POSIX does, five hours east.
    text = _OFFSET.sub(lambda m: f" {m[1]}{m[2]:0>2}:{m[3] or '00'}", text)
    moment = parser.parse(
        text,
        default=datetime.min,
        dayfirst=day_first and bool(_DAY_AND_MONTH.search(text)),
        tzinfos=_zone,
    )
    if moment.year == datetime.min.year:  # no date was given
        raise ValueError(text)
    return moment


def _zone(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is None and name in _HOURS:
        seconds = _HOURS[name] * 3600
    return None if seconds is None else timezone(timedelta(seconds=seconds))
