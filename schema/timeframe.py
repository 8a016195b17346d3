"""The window that a sentence names, in English or Chinese."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from rootcall.schema.dates import MONTH_NAME, MONTH_NUMBERS
from rootcall.schema.errors import InputError
from rootcall.schema.times import parse_duration, parse_time
from rootcall.schema.window import Window

# People place an incident to the nearest quarter of an hour.
AROUND_A_POINT = timedelta(minutes=15)

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_CHINESE_DIGITS = "[零一二两三四五六七八九十]+"
_CHINESE_NUMBER = re.compile(rf"{_CHINESE_DIGITS}(?=个?半?(?:小时|钟头)|分|秒|天|周|点|月|[日号])")
_NUMBER_WORDS = {
    "a few": 5, "few": 5, "a couple of": 2, "an": 1, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5,
    "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30,
    "forty": 40, "sixty": 60, "zero": 0,
}  # fmt: skip
_UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|[smhdw])(?![a-z])"
_SPELT = re.compile(rf"\b({'|'.join(_NUMBER_WORDS)}) (?={_UNIT})")
_REWRITES = [
    (r"half (?:an )?hour|半个?(?:小时|钟头)(?<!个半小时)", "30 min "),
    (r"(\d+)个半(?:小时|钟头)", r"\1.5 h "),
    (r"(?<![点:\d])1?刻钟|一刻钟", "15 min "),
    (r"(\d+)个?钟头", r"\1 h "),
    (r"几分钟", "5分钟"),
    (r"\b(last|past) (minute|hour|day|week)\b", r"\1 1 \2"),
    (r"(?<![\d:-])\b(\d{1,2}) ?(and|to|-) ?(\d{1,2}) ?([ap]m)\b", r"\1\4 \2 \3\4"),
    (r"\bthe (hour|day|week) (?=before(?! yesterday)|after)", r"1 \1 "),
    (r"\b(from|between) (\d{1,2}) (and|to) (\d{1,2}:\d\d) ?([ap]m)\b", r"\1 \2\5 \3 \4\5"),
    (r"\bnoon\b", "12:00"),
    (r"\bmidnight\b", "00:00"),
    (r"点半", "点30分"),
    (r"点一刻", "点15分"),
]
_DURATION = rf"((?:\d+(?:\.\d+)?\s*(?:{_UNIT}|个?小时|分钟?|秒钟?|天|周)\s*)+)"
_RECENT = re.compile(
    rf"(?:\b(?:last|past|previous)|最近|过去|近|这)\s*{_DURATION}|{_DURATION}(?:以?内|以来)|now-{_DURATION}"
)
_AGO = re.compile(rf"{_DURATION}(?:ago|[之以]?前)")
_EARLIER = re.compile(
    rf"{_DURATION}(?:earlier|before|prior|back)\b|(?:\bback|往前[推挪看]?|提前|再早|再前|^那?前)\s*{_DURATION}"
)
_LATER = re.compile(rf"{_DURATION}(?:later|after|[之以]?后)|(?:\bforward|往后[推挪看]?|再晚|推后)\s*{_DURATION}")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_BACK = {
    "day before yesterday": 2, "yesterday": 1, "last night": 1, "today": 0, "tonight": 0, "this morning": 0,
    "this afternoon": 0, "this evening": 0, "前天": 2, "昨天": 1, "昨日": 1, "昨晚": 1, "昨夜": 1, "今天": 0, "今日": 0,
    "今早": 0, "今晚": 0,
}  # fmt: skip
_DAY = re.compile(
    r"(?<![\d.])(?:(\d{4})[-/年])(\d{1,2})[-/月](\d{1,2})[日号]?(?!\d)|(\d{1,2})月(\d{1,2})[日号]"
    rf"|\b({MONTH_NAME})\.? (\d{{1,2}})(?:st|nd|rd|th)?(?![\d:])(?:,? (\d{{4}}))?"
    rf"|(?<![\d:])\b(\d{{1,2}})(?:st|nd|rd|th)? ({MONTH_NAME})\b(?:,? (\d{{4}}))?"
    rf"|({'|'.join([*_DAYS_BACK, *_WEEKDAYS])})"
)
_UNCLEAR_DAY = re.compile(r"(?<![\w/.])\d{1,2}[/.]\d{1,2}[/.]\d{4}(?![\d/.])")
_CLOCK = re.compile(
    r"(?<![\d.:])(?<![a-su-z])(\d{1,2})"
    r"(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?(?![\d:])\s*([ap]m\b)?|\s*([ap]m\b)|点钟?(?:(\d{1,2})分?)?)"
    r"\s*(z\b|utc\b|(?:utc)?[+]\d\d:?\d\d|(?<=:\d\d:\d\d)-(?:0\d|1[0-2]):?[03]0(?!:))?"
)
_PARTS_OF_DAY = {
    "凌晨": (0, 6), "morning": (6, 12), "早": (6, 12), "上午": (6, 12), "中午": (11, 14), "afternoon": (12, 18),
    "下午": (12, 18), "evening": (18, 24), "night": (18, 30), "晚": (18, 30), "夜": (18, 30),
}  # fmt: skip
_PART = re.compile("|".join(_PARTS_OF_DAY))
_SINCE = re.compile(r"\b(?:since|after|from|(?:and|until|to) now)\b|以来|[之以]后|开始|至今|到现在|起")


@dataclass(frozen=True)
class _Sentence:
    text: str
    now: datetime  # in the user's zone
    zone: tzinfo


def window_in(text: str, now: datetime, zone: tzinfo) -> Window | None:
    """A range as given, a point with 15 minutes on each side, or None when the text names no time."""
    sentence = _Sentence(_normalised(text), now.astimezone(zone), zone)
    if unclear := _UNCLEAR_DAY.search(sentence.text):
        raise InputError(f"The date {unclear[0]} could be day-first or month-first.", "Write it like 2026-03-01.")
    try:
        return _window(sentence)
    except (ValueError, OverflowError):
        hint = "Write it like 2026-03-01 10:00, 'yesterday 3pm' or 'the last 30 minutes'."
        raise InputError("The question names a date or time that does not exist.", hint) from None


def moment_in(text: str, now: datetime, zone: tzinfo) -> datetime | None:
    """The one point in time that a text names, unless it begins a range. Call `window_in` first, for its errors."""
    sentence = _Sentence(_normalised(text), now.astimezone(zone), zone)
    points = _points(sentence)
    return points[0] if len(points) == 1 and not _SINCE.search(sentence.text) else None


def without_times(text: str) -> str:
    """In lower case, and without what `window_in` reads."""
    text = _normalised(text)
    for pattern in (_RECENT, _AGO, _DAY, _CLOCK, _PART, _SINCE):
        text = pattern.sub(" ", text)
    return re.sub(r"\bbetween\b", " ", text)


def shift_in(text: str) -> timedelta | None:
    """How far a sentence moves a window that was named before: "an hour earlier" is minus one hour."""
    text = _normalised(text)
    for sign, pattern in ((-1, _EARLIER), (1, _LATER)):
        if match := pattern.search(text):
            return sign * parse_duration(match[1] or match[2])
    return None


def duration_in(text: str) -> timedelta | None:
    match = re.search(rf"(?<![a-z\d.-]){_DURATION}", _normalised(text))
    return parse_duration(match[1]) if match else None


def count_in(word: str) -> int | None:
    """A small number in digits, in English or in Chinese."""
    if word.isdecimal():
        return int(word)
    return _chinese_number(word) if re.fullmatch(_CHINESE_DIGITS, word) else _NUMBER_WORDS.get(word)


def _window(sentence: _Sentence) -> Window | None:
    now = sentence.now.astimezone(UTC)
    points = _points(sentence)
    if len(points) >= 2 and points[0] != points[1]:
        return Window(start=min(points[:2]), end=max(points[:2]))
    if points:
        point = points[0]
        if _SINCE.search(sentence.text) and point < now:
            return Window(start=point, end=now)
        end = point + AROUND_A_POINT
        return Window(start=point - AROUND_A_POINT, end=min(end, now) if point <= now else end)
    if recent := _RECENT.search(sentence.text):
        return Window(start=now - parse_duration(recent[1] or recent[2] or recent[3]), end=now)
    if day := _DAY.search(sentence.text):
        part = _PART.search(sentence.text)
        hours = _PARTS_OF_DAY[part[0]] if part else (0, 24)
        midnight = datetime.combine(_date(day, sentence.now.date()), time(), sentence.zone)
        start, end = (midnight + timedelta(hours=hour) for hour in hours)
        return Window(start=start, end=now if start < now and (now < end or _SINCE.search(sentence.text)) else end)
    return None


def _points(sentence: _Sentence) -> list[datetime]:
    now = sentence.now.astimezone(UTC)
    return _clock_times(sentence) or [now - parse_duration(item) for item in _AGO.findall(sentence.text)]


def _normalised(text: str) -> str:
    text = _CHINESE_NUMBER.sub(_arabic, text.lower().replace("：", ":"))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return _SPELT.sub(lambda match: f"{_NUMBER_WORDS[match[1]]} ", text)


def _arabic(match: re.Match[str]) -> str:
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:2]
    # 一点 is also "a little", unless a part of the day comes before it or minutes come after.
    if match[0] == "一" and after[:1] == "点" and not re.search("[午晨晚上夜从到至]", before):
        return "1" if re.match(r"点[钟半\d一二三四五十]", after) else match[0]
    return str(_chinese_number(match[0]))


def _chinese_number(word: str) -> int:
    tens, ten, ones = word.rpartition("十")
    return (_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(ones[-1:], 0)


def _clock_times(sentence: _Sentence) -> list[datetime]:
    days = list(_DAY.finditer(sentence.text))
    points: list[datetime] = []
    for clock in _CLOCK.finditer(sentence.text):
        earlier = [day for day in days if day.start() < clock.start()]
        day = earlier[-1] if earlier else next(iter(days), None)
        parts = _PART.findall(sentence.text[: clock.start()]) or _PART.findall(sentence.text)
        hours = _hour(int(clock[1]), clock[4] or clock[5], parts[-1] if parts else None)
        since_midnight = timedelta(hours=hours, minutes=time(0, int(clock[2] or clock[6] or 0)).minute)
        on = _date(day, sentence.now.date()) if day else sentence.now.date()
        written = datetime.combine(on, time(second=int(clock[3] or 0))) + since_midnight
        offset = (clock[7] or "").replace("utc+", "+")
        point = parse_time(f"{written.isoformat()} {offset}".replace(" z", "z"), sentence.now, sentence.zone)
        if points and point < points[-1] and (day is None or len(days) == 1):
            point += timedelta(days=1)  # 23:50 to 00:10
        elif day is None and points:
            point -= timedelta(days=(point - points[-1]).days)
        elif day is None and point > sentence.now + AROUND_A_POINT:
            point -= timedelta(days=1)  # the last time that the clock showed it
        points.append(point)
    return points


def _hour(hour: int, meridiem: str | None, part_of_day: str | None) -> int:
    """Hours since the day's midnight: 1 o'clock "last night" is 25."""
    if hour > 24:
        raise ValueError(hour)
    if meridiem and hour <= 12:
        hour = hour % 12 + (12 if meridiem == "pm" else 0)
    first, last = _PARTS_OF_DAY.get(part_of_day or "", (0, 24))
    later = (24,) if meridiem else (12, 24)
    return next((hour + shift for shift in (0, *later) if first <= hour + shift <= last), hour)


def _date(match: re.Match[str], today: date) -> date:
    if word := match[12]:
        back = _DAYS_BACK[word] if word in _DAYS_BACK else (today.weekday() - _WEEKDAYS.index(word)) % 7
        return today - timedelta(days=back)
    name, year = match[6] or match[10], match[1] or match[8] or match[11]
    month = MONTH_NUMBERS[name[:3]] if name else int(match[2] or match[4])
    day = date(int(year or today.year), month, int(match[3] or match[5] or match[7] or match[9]))
    return day if year or day <= today else day.replace(year=today.year - 1)
