"""What the providers' SDKs share: their settings, and the ways in which they fail."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType

import httpx2

from rootcall.schema.errors import BackendError, BadReplyError, DownError, OverloadedError, UnauthorisedError

# The SDKs wait as long as Retry-After says. More tries would only use up the reply's time.
RETRIES = 2
# Local servers need no key, but the SDKs refuse to start without one.
NO_KEY = "none"
# What a stream of the wrong shape raises, in an SDK or where its chunks are read.
_MALFORMED = (ValueError, LookupError, AttributeError, TypeError, AssertionError, RuntimeError)


@cache
def tls() -> ssl.SSLContext:
    """Loading the certificates blocks for longer than the rest of a request's work, so it is done once."""
    return httpx2.create_ssl_context()


@contextmanager
def failures_of(sdk: ModuleType, any_error: type[Exception]) -> Iterator[None]:
    """Turns an SDK's errors into Rootcall's. Both SDKs name theirs alike, except for the base class."""
    try:
        yield
    except sdk.APIStatusError as error:
        raise _refusal(error.status_code, error.message) from None
    except sdk.APIConnectionError:
        raise DownError("The model cannot be reached.", "Check that it runs, and model.url.") from None
    except (any_error, httpx2.HTTPError, *_MALFORMED):
        raise cut_off() from None


def _refusal(status: int, detail: str) -> BackendError:
    if status == 200:  # an error event in the middle of a stream comes under the stream's own status
        return cut_off()
    if status in (401, 403):  # these replies often repeat the key
        return UnauthorisedError(f"The model refused the key (HTTP {status}).", "Check model.api_key.")
    if status in (429, 503, 529):
        return OverloadedError(f"The model is rate-limited or overloaded (HTTP {status}).", "Try again later.")
    return BackendError(f"The model answered HTTP {status}: {detail}", "Check model.url and model.name.")


def no_key(variable: str) -> UnauthorisedError:
    return UnauthorisedError(f"The model has no key: {variable} is not set.", "Set it, or model.api_key.")


def cut_off() -> BadReplyError:
    hint = "Check that model.url speaks the API of model.provider, and that no proxy cuts streams short."
    return BadReplyError("The model's reply was cut off, or is not in its provider's format.", hint)
