"""The one reader of written dates and times. It says what a text can mean; callers settle what it leaves open."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

Order = Literal["year first", "day first", "month first"]
ORDERS: frozenset[Order] = frozenset({"year first", "day first", "month first"})
# Stands for the year of a date that has none. It is a leap year, so that 29 February exists.
NO_YEAR = 4
LONGEST = 80

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
           "november", "december")  # fmt: skip
MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, 1)}
# Hours ahead of UTC. A name with several is ambiguous.
_ZONE_HOURS: dict[str, tuple[float, ...]] = {
    "EST": (-5,), "EDT": (-4,), "CST": (-6, 8), "CDT": (-5,), "MST": (-7,), "MDT": (-6,), "PST": (-8,), "PDT": (-7,),
    "AKST": (-9,), "AKDT": (-8,), "HST": (-10,), "AST": (-4, 3), "ADT": (-3,), "NST": (-3.5,), "NDT": (-2.5,),
    "BRT": (-3,), "WET": (0,), "WEST": (1,), "BST": (1,), "CET": (1,), "CEST": (2,), "EET": (2,), "EEST": (3,),
    "MSK": (3,), "WAT": (1,), "CAT": (2,), "SAST": (2,), "EAT": (3,), "IDT": (3,), "PKT": (5,), "IST": (5.5, 2, 1),
    "ICT": (7,), "WIB": (7,), "HKT": (8,), "SGT": (8,), "AWST": (8,), "JST": (9,), "KST": (9,), "ACST": (9.5,),
    "ACDT": (10.5,), "AEST": (10,), "AEDT": (11,), "NZST": (12,), "NZDT": (13,),
}  # fmt: skip

MONTH_NAME = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
_MONTH = rf"(?i:{MONTH_NAME})\.?"
_WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}),? +"
_NTH = "(?:st|nd|rd|th)?"
_DATE = (
    r"\d{1,4} ?[-/.年] ?\d\d? ?[-/.月] ?\d{1,4}(?!\d)[日号]?"
    rf"|\d\d?{_NTH}[-/. ]{{0,2}}{_MONTH}(?:[-/, ]{{0,2}}(?:\d{{4}}|\d\d(?![\d:])))?"
    rf"|{_MONTH}[-/ ] ?\d\d?{_NTH}(?![\d:])(?:[-/, ]{{1,2}}\d{{4}})?"
    rf"|\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?"
    r"|(?:19|20)\d{6}|\d\d[01]\d[0-3]\d(?= )|[01]\d[-/]?[0-3]\d(?= )"
)
_BETWEEN = r"(?:[Tt_:-]|,? {1,2}(?:[@-] |at )?|(?<=[日号]))"
_CLOCK = r"(?:[上下]午 ?)?\d\d?:\d\d:\d\d(?:[.,]\d{1,9}|:\d{3}(?!\d))?(?:[ \u202f]?[AaPp]\.?[Mm]\b\.?)?"
_ZONE = (
    r"[Zz]\b| ?(?:UTC|GMT)? ?[-+](?:[01]\d(?::?[0-5]\d)?|\d(?::[0-5]\d)?(?<=[CT].\d))(?![\w.])(?: [A-Z]{3,4}(?= m=))?"
    rf"| ?(?:UTC|GMT|{'|'.join(_ZONE_HOURS)})\b| (?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|Etc)/[\w/+-]+"
)
_YEAR_LAST = r"(?: (?:19|20)\d\d\b)?"
# For patterns that find a time in a log line: a clock with seconds, and whatever of a date stands around it.
TIMESTAMP = (
    rf"(?>(?=[A-Za-z])(?:{_WEEKDAY})?{_MONTH} +\d\d? {_CLOCK}(?:{_ZONE})?{_YEAR_LAST}"
    rf"|(?:\d{{4}}-\d\d-\d\d[T ]||(?:{_WEEKDAY})?(?:{_DATE}){_BETWEEN}){_CLOCK}(?:{_ZONE})?)"
)

_WRITTEN = re.compile(
    rf"(?:{_WEEKDAY})?(?:(?P<date>{_DATE})(?:{_BETWEEN}|$|(?<=\d{{8}})))?"
    r"(?:(?P<half>[上下]午)? ?(?P<hour>\d\d?)"
    r"(?:[:：时点]|(?=\d\d(?:\d\d)?(?!\d))(?<=[\dTt]\d\d)|(?= ?[ap]\.?m)|(?<=[Tt]\d\d))(?P<minute>\d\d?)?分?"
    r"(?:[:：]?(?P<second>\d\d?)(?:[.,:](?P<fraction>\d{1,9}))?秒?)?(?:[ \u202f]?(?P<meridiem>[ap])\.?m\b\.?)?)?"
    r" ?(?:(?:UTC|GMT)? ?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: \(?[a-z][a-z ]+\)?)?"
    r"|(?P<zone>[a-z]{1,5}|[a-z]+/[\w/+-]+))?(?: (?P<year>\d{4}))?",
    re.IGNORECASE,
)
# Nine digits or more: anything shorter is before 1973, and more likely a year or a date without separators.
# As an epoch, twelve or fourteen digits that start with 20 would be in 1976 or 2612.
_EPOCH = re.compile(r"(?!20\d{10}(?:\d\d)?$)\d{9,19}(?:\.\d+)?|\d\.\d+[eE]\+?(?:0?9|1[258])")
_PIECE = re.compile(r"\d+|[A-Za-z]{3,}")
_PLACES: dict[Order, tuple[int, int, int]] = {
    "year first": (0, 1, 2),
    "day first": (2, 1, 0),
    "month first": (2, 0, 1),
}


class Written(NamedTuple):
    days: Mapping[Order, date]  # the day under each order that gives one; empty for a clock alone
    seconds: float  # since midnight
    zones: tuple[tzinfo, ...]  # empty when none is named, several when the name is ambiguous
    zone_name: str = ""

    def at(self, day: date, zone: tzinfo) -> datetime:
        return datetime(day.year, day.month, day.day, tzinfo=zone) + timedelta(seconds=self.seconds)

    def zones_given(self, day: date, usual: tzinfo) -> tuple[tzinfo, ...]:
        """The zones that it may be in, for a reader in `usual`, whose own abbreviation means that zone."""
        own = self.zone_name and self.at(day, usual).tzname() == self.zone_name
        return (usual,) if own or not self.zones else self.zones


def read_epoch(text: str) -> float | None:
    """Seconds, from a count of seconds, or of milli-, micro- or nanoseconds."""
    if not _EPOCH.fullmatch(text):
        return None
    seconds = float(text)
    while seconds >= 1e11:  # 1e11 seconds is in the year 5138
        seconds /= 1000
    return seconds


def read_date(text: str) -> Written | None:
    """None for what is no date and no clock."""
    found = _WRITTEN.fullmatch(text) if len(text) <= LONGEST else None
    if found is None:
        return None
    day, half, hour, minute, second, fraction, meridiem, sign, hours, minutes, name, year = found.groups()
    days = _days(day, year) if day else {}
    zones = _zones(sign, hours, minutes, name)
    if zones is None or (not days if day else not (minute or meridiem)):
        return None
    hour, minute, second = int(hour or 0), int(minute or 0), int(second or 0)
    afternoon = half == "下午" or meridiem in ("p", "P")
    if (half or meridiem) and hour <= 12:
        hour = hour % 12 + 12 * afternoon
    elif (half or meridiem) and not afternoon:
        return None
    if hour > 23 or minute > 59 or second > 60:
        return None
    seconds = hour * 3600 + minute * 60 + second + (float(f"0.{fraction}") if fraction else 0)
    return Written(days, seconds, zones, name.upper() if name else "")


@lru_cache(maxsize=1024)
def _days(text: str, year_after_clock: str | None) -> Mapping[Order, date]:
    pieces: list[str] = _PIECE.findall(text)
    orders: tuple[Order, ...] = ("year first",)
    if named := next((piece for piece in pieces if piece.isalpha()), None):
        numbers = sorted((piece for piece in pieces if piece != named), key=lambda piece: len(piece) == 4)
        pieces = [*(numbers[1:] or [year_after_clock or ""]), str(MONTH_NUMBERS[named[:3].lower()]), numbers[0]]
    elif len(pieces) < 3:
        digits = "".join(pieces)
        pieces = [digits[:-4], digits[-4:-2], digits[-2:]]
    elif len(pieces[0]) <= 2 and "年" not in text:
        # Nobody writes the month first with dots.
        orders = ("year first", "day first") if "." in text else tuple(_PLACES)
    days: dict[Order, date] = {}
    for order in orders:
        year, month, day = (pieces[place] for place in _PLACES[order])
        if len(year) in (0, 2, 4) and len(day) <= 2 and not year.startswith("000"):
            with suppress(ValueError):
                days[order] = date(int(year or NO_YEAR) + 2000 * (len(year) == 2), int(month), int(day))
    # Where only the year can be first, the text says nothing about the order of its neighbours.
    return dict.fromkeys(ORDERS, days["year first"]) if days and len(orders) == 1 else days


@lru_cache(maxsize=256)
def _zones(sign: str | None, hours: str | None, minutes: str | None, name: str | None) -> tuple[tzinfo, ...] | None:
    try:
        if hours:
            offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
            return (timezone(-offset if sign == "-" else offset),)
        if not name:
            return ()
        if name.upper() in ("Z", "UT", "UTC", "GMT"):
            return (UTC,)
        if "/" in name:
            return (ZoneInfo(name),)
        return tuple(timezone(timedelta(hours=ahead)) for ahead in _ZONE_HOURS[name.upper()])
    except (KeyError, ValueError, OSError):
        return None
