"""What the agents say to a model, and to the user."""

from rootcall.files.bundled import digest_of
from rootcall.providers.prompts import prompts_of

_PACKAGE = "rootcall.host.llm"


def prompt(key: str, /, **values: object) -> str:
    prompts = prompts_of(_PACKAGE)
    return prompts[key].format(untrusted=prompts["untrusted"], **values)


def prompts_version() -> str:
    """A digest of the prompts, and of the code that fills them in."""
    return digest_of(_PACKAGE, "rootcall.providers")
