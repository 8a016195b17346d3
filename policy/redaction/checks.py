"""What a pattern cannot tell: whether a match is really a secret, or an id or a measurement that looks like one."""

import ipaddress
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rootcall.policy.redaction.names import CERTAIN, SecretNames

# Enough to hold a field's name, or the few words that say what a number measures.
CONTEXT_BYTES = 48

_UNIT = re.compile(r" ?(?:bytes?|[KMG]i?B|B|[nuµm]s|字节)(?![A-Za-z])")
_JOINED_BEFORE = re.compile(r"(?:\d\.|[0-9A-Za-z]-)$")
_JOINED_AFTER = re.compile(r"\.\d|-[0-9A-Za-z]")
_VERSION_BEFORE = re.compile(r"(?i:version|\bver|build|release)\W{0,4}$|\b[A-Z][A-Za-z]+/$|[A-Za-z]-$")
_NOT_A_MAILBOX = re.compile(r"^git@|\.(?:svc|cluster\.local|service|socket|slice|png|jpg|svg|jar|js)$")
# The rest of a database's name as X-Ray writes it: schema@host.example.com_Database::SQL.
_TYPED_NODE = re.compile(r"[\w.-]*_Database::")
_HIDDEN_ALREADY = re.compile(
    r"(?i:[a-z]{3,9} +)?\*{12,}|[*•]*|(?i:x{3,})|\?|%s|\$\{?[A-Z][A-Z0-9_]*\}?|\$\{[\w.]+\}?|\{\{.*\}\}"
)
_SCHEME = re.compile(r"(?i)\[?(?:bearer|basic|digest|oauth|token|apikey|negotiate|ntlm|splunk|bot|sso-key|aws4-[\w-]+)")
# A digest, an address, a product's version, an error code, an object as Java prints it.
_REFERENCE = re.compile(
    r"(?:sha256|arn):.*|.*://.*|[A-Za-z-]+/v?\d+(?:\.\d+)*|[A-Z]{3,}-\d{3,5}|HTTP\d{3}|(?:\w+\.)+[\w$]+@[0-9a-f]+"
)
# A pod, a host, a Secret or a path: short runs of small letters and digits, and no UUID.
_RESOURCE = r"(?![0-9a-f]{8}-)/?[a-z][a-z\d]{0,18}(?:[-./:][a-z\d]{1,19})"
# What stands before or after the name of a Secret, as opposed to its content.
_BEFORE_A_SECRETS_NAME = re.compile(
    r"(?:(?<!Client )\b(?:External|Sealed)?Secret|\b(?:pull|get|describe|reading|for) secret) \"?$"
)
_AFTER_A_SECRETS_NAME = re.compile(r'\\*" (?:not found|already exists|is forbidden|in namespace|deleted)')
# The 256 of HmacSHA256, and the 4j of Log4jLogger.
_NUMBER_IN_A_NAME = re.compile(r"(?:[A-Z]+|Ed|\b[a-z]{1,2})?\d+[js]?(?![a-z\d])")
# A digest, a hash code, a typed id such as cus_Nx81, a file or a qualified name, ports, a time, a variable, an
# error code, a resource.
_MADE_BY_A_PROGRAM = re.compile(
    r"(?:sha\d+|h1)[:-].*|.*@[0-9a-fv][\w.]*|[a-z]{2,6}_[A-Za-z0-9]+|[\w$/-]+(?:\.[A-Za-z_][\w$/-]*)+(?::\d+)*"
    r"|[\d.:-]+(?:/\w+)?|[\w/]*\d{4}[-/:]?\d\d[-/:T\d.+Z]*|[$%#@!][A-Za-z_-]+|0x\w{1,16}|[A-Za-z]+(?:_[A-Za-z]+\d*)+"
    rf"|[A-Z][A-Z_-]+\d+|{_RESOURCE}+"
)
# A working directory, a count of tests or passes, a status after a path, a parser's complaint, the name of an error.
_NO_SECRET = re.compile(
    r"(?:\b(?:OLD)?PWD=/[\w./-]*|\bpass[=:] ?\d{1,3}|/token: [1-5]\d\d|nexpected token: [a-z]+|: (?:[A-Z][a-z]+){2,}:)$"
)
_NEXT_PAIR = re.compile(r"[A-Za-z_][\w.-]*=[^=]")
_MORE_WORDS = re.compile(r",? [A-Za-z(]\S* \S")
_AFTER_A_TYPE = re.compile(r"\]? = | \| None\b|\) ->")
_FIGURE = re.compile(r"\d[\d,.]*(?:%|[nuµm]?s|[mhd]|[KMGT]i?B|x|xx)|\d{1,3}(?:[,.]\d+)+|p\d\d")
_EXPRESSION = re.compile(r"await$|new$|[A-Za-z_$][\w.:>$-]*[(\[]")
_PLACE_OR_TIME = re.compile(
    r"(?:\w+://|~?\.{0,2}/[a-z]+/|\d{4}-\d\d-\d\d|[a-z][\w.-]*:\d{2,5}\b).*|[a-z]+(?:[-._/:][a-z]+)*[-._/:]\d{1,5}"
)
_WORDS = re.compile(
    r"(?:[A-Z]?[a-z]{3,}|[A-Z]{2,5}(?=[A-Z][a-z]{2})"
    r"|OAuth|Api|Bad|Key|Not|Out|Sql|Too|Url|Web|Id|To|Of|By|In|On|Is|Up|No|Db|Io|At|[-_./: ])++(?:[A-Z]{2,5}|\d{1,3})?"
)
# A row of a table of sessions, by its number or in a query. A session's token is far longer.
_ROW_ID = re.compile(r"\d{1,9}|\w+\.id\)?")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_READS = re.compile(
    r"(?i)(?:^|\.)(?:get|read|load|fetch|find|has|is|lookup|require|delete|remove|check|contains)[^.]*$"
)
_LOG_TEXT = ("=", "message=", "msg=", "log=", "line=", "quote=", "text=", "body=", "template=", "sample=")
_RELEASE_BEFORE = re.compile(
    r"(?i)deploy|roll(?:ed|ing)? ?(?:back|out)|upgrad|version|releas|image|\btag|^(?:before|after)=$"
)
# After most products' names, such as redis or postgres, four numbers are as likely the address where it runs.
_OPENRESTY = re.compile(r"(?i)\b(?:nginx|openresty) 1\.[1-3][13579]\.\d\.[1-5]$")
# The sentence ends or goes on. In an access line, a number, a host, a request or a separator follows the address.
_PROSE_AFTER = re.compile(r"""[,.;)]?(?: [a-z]++(?![\w:-]|\.\w| +/)|["'\r\n]|$)""")
_ADDRESS_BEFORE = re.compile(r"(?i)(?:\bfrom|\bto|ip|addr|address|client|host|peer|remote|server|for|://|@)\W{0,3}$")
_ISSUED_CARD = re.compile(
    r"4\d{15}|(?:5[1-5]|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|(?:6011|64[4-9]\d|65\d\d)\d{12}|62\d{14,17}"
)
_NAMES_A_HOST = [
    ipaddress.ip_network(network)
    for network in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
        *("192.168.0.0/16", "224.0.0.0/3", "f000::/4"),
    )
]
# Memory sizes are whole pages. One phone number in 4,096 is too, and is then hidden only beside its label.
_PAGE_BYTES = 4096
_SHORTEST_MADE_UP = 6
_LONGEST_WORD = 14


class Candidate(NamedTuple):
    before: str
    value: str
    after: str
    name: str = ""  # that the value stands under


Check = Callable[[Candidate], bool]


@dataclass(frozen=True)
class Checks:
    """Each method is the `check` of some rule."""

    not_secret: frozenset[str]
    types: frozenset[str]
    names: SecretNames
    begins_sentence: frozenset[str]
    not_personal: re.Pattern[str]  # matches the end of the text before a number
    private_addresses: bool  # whether they are hidden too

    def credential(self, candidate: Candidate) -> bool:
        value = candidate.value.strip()
        word = value.lower().strip("<>[]():!")
        in_sentence = candidate.before.endswith(" ") and not candidate.before.endswith("= ")
        return not (
            word in self.not_secret
            or _HIDDEN_ALREADY.fullmatch(value)
            or (in_sentence and word in self.begins_sentence and candidate.after.startswith(" "))
            or (_SCHEME.fullmatch(value) and candidate.after.startswith(" "))
            or (candidate.before.endswith("= ") and not candidate.before.endswith(" = ") and _NEXT_PAIR.match(value))
        )

    def url_password(self, candidate: Candidate) -> bool:
        """In `//host:1433;user=a;password=b@c`, what follows the colon is a port."""
        return self.credential(candidate) and not re.match(r"\d+[;?]\w+=", candidate.value)

    def named(self, candidate: Candidate) -> bool:
        """The name announces a secret, and the value is no sentence, figure or piece of code."""
        secrecy, value = self.names.secrecy(candidate.name), candidate.value.strip()
        if secrecy is None or not self.credential(candidate):
            return False
        is_row = secrecy == "token" and "sess" in candidate.name.lower() and _ROW_ID.fullmatch(value)
        if is_row or _NO_SECRET.search(f"{candidate.before}{value}"):
            return False
        if secrecy == "key":
            return _is_random(value)
        if secrecy == "maybe" and not self.made_up(candidate):
            return False
        if candidate.before.endswith(("'", '"', "`")):
            return True
        is_passed_on = secrecy != "password" and value.lstrip("_") == candidate.name.rpartition(".")[2].lstrip("_")
        if is_passed_on or (candidate.before.endswith((" = ", " := ")) and _EXPRESSION.match(value.lstrip("("))):
            return False
        if candidate.before.endswith(":") and re.match(r"\*+@", value):  # a URL's password, hidden, and its host
            return False
        if candidate.before.endswith(":"):  # a host and its port
            return secrecy == "password" or not re.match(r"\d{1,5}(?:$|[/:])", value)
        if not candidate.before.endswith(": "):
            return True
        if value.lower() in self.types or _AFTER_A_TYPE.match(candidate.after) or re.fullmatch(r"[|>][+-]?", value):
            return False
        if secrecy != "password" and re.fullmatch(r"[A-Z]{3,}-\d{3,5}", value):  # an error code
            return False
        is_word = value.istitle() if secrecy == "password" else value.istitle() or value.islower() or value.isupper()
        is_figure = _FIGURE.fullmatch(value) or (secrecy != "password" and re.fullmatch(r"\d{1,5}", value))
        begins = is_figure or (is_word and value.isalpha() and len(value) < _LONGEST_WORD)
        return not (begins and _MORE_WORDS.match(candidate.after))

    def made_up(self, candidate: Candidate) -> bool:
        """Not a word, a path, an address, a time or a figure."""
        value = candidate.value.strip()
        if len(value) < _SHORTEST_MADE_UP:
            return value.isdigit() and len(value) >= 4 and candidate.name.lower().endswith("pin")
        if _FIGURE.fullmatch(value) or _PLACE_OR_TIME.fullmatch(value) or _EXPRESSION.match(value) or " " in value:
            return False
        return bool(re.search(r"[\d!@#$%^&+]", value)) or not (
            _WORDS.fullmatch(value) or value.isupper() or value.islower()
        )

    def not_a_name(self, candidate: Candidate) -> bool:
        """In `("password", "token")` both are names."""
        value = candidate.value
        is_name = (
            re.fullmatch(r"[A-Za-z_.-]+", value) and self.names.secrecy(value) and value not in ("secret", "password")
        )
        return self.credential(candidate) and not is_name and value not in ("username", "user", "email")

    def set_here(self, candidate: Candidate) -> bool:
        """`getSecret("db")` says which secret to read, and `InvalidToken("too old")` why one was refused."""
        is_sentence = candidate.value.count(" ") > 1 and self.names.secrecy(candidate.name) != "password"
        return not _READS.search(candidate.name) and not is_sentence and self.not_a_name(candidate)

    def setting(self, candidate: Candidate) -> bool:
        """A line of two words is a setting if the first is an identifier. `token refreshed` is a message."""
        return (_is_compound(candidate.name) and not candidate.value.endswith("ed")) or self.not_a_word(candidate)

    def directive(self, candidate: Candidate) -> bool:
        return self.credential(candidate) and candidate.value.lower() not in self.begins_sentence

    def compound_name(self, candidate: Candidate) -> bool:
        """`using api_key Zx81…`: only an identifier, and only a value that no sentence would have."""
        is_certain = self.names.secrecy(candidate.name) in CERTAIN and _is_compound(candidate.name)
        is_value = self.made_up(candidate) and self.not_a_word(candidate) and candidate.value[0] not in "([{<"
        return is_value and (is_certain or (_is_random(candidate.value) and not candidate.value.islower()))

    def passphrase(self, candidate: Candidate) -> bool:
        return self.begins_sentence.union(self.not_secret).isdisjoint(candidate.value.lower().split())

    def random(self, candidate: Candidate) -> bool:
        return _is_random(candidate.value)

    def announced(self, candidate: Candidate) -> bool:
        """A generated password may hold any sign, so that it looks like a call or a list."""
        return self.chosen(candidate._replace(value=re.sub(r"\B[(\[]|[(\[](?!.*[)\]]$)", "!", candidate.value)))

    def mixed(self, candidate: Candidate) -> bool:
        """Letters with digits or signs, as in a password or a token."""
        has_letter = any(map(str.isalpha, candidate.value))
        return has_letter and self.not_a_word(candidate) and not _MADE_BY_A_PROGRAM.fullmatch(candidate.value)

    def chosen(self, candidate: Candidate) -> bool:
        """Mixed, and no name of a host or in source code."""
        is_code = candidate.after.startswith("(") or _is_identifier(candidate.value)
        return not is_code and self.mixed(candidate) and self.made_up(candidate)

    def end_of_key(self, candidate: Candidate) -> bool:
        """Base64 that is all of a log line, or ends one with its padding."""
        value, text = candidate.value, candidate.value.rstrip("=")
        if len(value) % 2 or (candidate.before.endswith("=") and candidate.before not in _LOG_TEXT):
            return False
        if re.fullmatch(r"[A-Za-z]+(?:Error|Exception|Fault)", value):
            return False
        if value.endswith("=="):
            return len(text) > 2 or candidate.before in _LOG_TEXT or not text.islower()
        is_mixed = not (text.islower() or text.isupper() or text.isdigit() or (text.istitle() and text.isalpha()))
        return is_mixed and not _WORDS.fullmatch(text) and ("=" in value or not re.match(r"/[a-z]+/", text))

    def not_a_word(self, candidate: Candidate) -> bool:
        """With no `=` or `:` to mark it, a value must look made up: `password reset` and `token 12345` are prose."""
        value = candidate.value
        if _REFERENCE.fullmatch(value) or "=" in value.rstrip("=") or not self.credential(candidate):
            return False
        is_object = _BEFORE_A_SECRETS_NAME.search(candidate.before) or _AFTER_A_SECRETS_NAME.match(candidate.after)
        if is_object and re.fullmatch(f"{_RESOURCE}*", value):
            return False
        if value.isdigit():
            return candidate.before.endswith((" is ", " was "))
        if re.fullmatch(r"[A-Za-z_]+!+", value):  # or else an exclamation: `token refreshed!`
            return candidate.before.endswith((" is ", "'", '"', ":", "-p "))
        return re.search(r"[\d!@#$%^&]|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]", value) is not None

    def random_base64(self, candidate: Candidate) -> bool:
        """Two in five of its characters are capitals. A digest has one case, and a path or class name few capitals."""
        value = candidate.value
        return sum(map(str.isupper, value)) >= len(value) / 6 and not value.isupper()

    def mailbox(self, candidate: Candidate) -> bool:
        return not (
            _NOT_A_MAILBOX.search(candidate.value)
            or (candidate.before.endswith("://") and not candidate.after.startswith(":*"))
            or _TYPED_NODE.match(candidate.after)
        )

    def long_number(self, candidate: Candidate) -> bool:
        """Seven digits is the shortest phone number; a date or a count after the same label is not one."""
        return len(_digits(candidate)) >= 7 and not re.match(r"\d{4}-\d\d-\d\d(?!\d)", candidate.value)

    def stands_alone(self, candidate: Candidate) -> bool:
        """Not part of a decimal or of a longer name, and not labelled as an id or a measurement."""
        return not (
            _JOINED_BEFORE.search(candidate.before)
            or _JOINED_AFTER.match(candidate.after)
            or _UNIT.match(candidate.after)
            or self.not_personal.search(candidate.before)
        )

    def chinese_id(self, candidate: Candidate) -> bool:
        """ISO 7064 MOD 11-2."""
        total = sum(int(digit) * pow(2, 17 - place, 11) for place, digit in enumerate(candidate.value[:17]))
        return "10X98765432"[total % 11] == candidate.value[17].upper() and self.stands_alone(candidate)

    def card(self, candidate: Candidate) -> bool:
        """A range that some network issues, and Luhn's checksum."""
        digits = _digits(candidate)
        total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
        return total % 10 == 0 and bool(_ISSUED_CARD.fullmatch(digits)) and self.stands_alone(candidate)

    def iban(self, candidate: Candidate) -> bool:
        """ISO 7064 MOD 97-10."""
        text = candidate.value.replace(" ", "")
        return int("".join(str(int(sign, 36)) for sign in text[4:] + text[:4])) % 97 == 1

    def phone(self, candidate: Candidate) -> bool:
        if candidate.value.isdigit() and int(candidate.value) % _PAGE_BYTES == 0:
            return False
        return 10 <= len(_digits(candidate)) <= 15 and self.stands_alone(candidate)

    def address(self, candidate: Candidate) -> bool:
        private = _is_private(candidate.value)
        if private is None or (private and not self.private_addresses):
            return False
        return not (_VERSION_BEFORE.search(candidate.before) or (not private and _is_version(candidate)))


def _is_version(candidate: Candidate) -> bool:
    """Four small numbers. One public address in 3,000 is that too, so the words around it decide."""
    if not re.fullmatch(r"[12]?\d\.\d\d?\.\d\d?\.\d{1,3}", candidate.value) or re.match(r":\d| - ", candidate.after):
        return False
    if _OPENRESTY.search(f"{candidate.before}{candidate.value}") and _PROSE_AFTER.match(candidate.after):
        return True
    has_zero = ".0" in candidate.value and not _ADDRESS_BEFORE.search(candidate.before)
    return has_zero or bool(_RELEASE_BEFORE.search(candidate.before))


def _is_compound(name: str) -> bool:
    return bool(re.search(r"[A-Za-z][_.][A-Za-z]|[a-z][A-Z]|^_|^[A-Z]{8,}$|^[A-Z][\w]*-[A-Z]", name))


def _is_identifier(value: str) -> bool:
    """Words with a number or two among them. `Summer2024` is rather a password."""
    is_words = _WORDS.fullmatch(_NUMBER_IN_A_NAME.sub("-", value, count=2))
    return bool(is_words) and not re.fullmatch(r"[A-Za-z][a-z]{4,}\d+", value)


def _is_random(value: str) -> bool:
    is_token = re.fullmatch(r"[\w+/=-]{20,}", value) and not _UUID.search(value)
    return (
        bool(is_token)
        and len(re.findall(r"[A-Za-z]\d|[a-z][A-Z]", value)) >= len(value) / 7
        and not _WORDS.fullmatch(value)
    )


@lru_cache(4096)  # a cluster's few addresses are in line after line
def _is_private(text: str) -> bool | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return any(address in network for network in _NAMES_A_HOST)


def _digits(candidate: Candidate) -> str:
    return re.sub(r"\D", "", candidate.value)
