"""Which policy a report was made under."""

import hashlib

from rootcall.files.bundled import digest_of
from rootcall.schema.config.root import Config


def version(config: Config) -> str:
    """Changes with the rules and with what callers may see. Secrets are dumped as asterisks, so none goes in."""
    settings = config.policy.model_dump_json(include={"limits", "redaction", "callers"})
    return hashlib.sha256((digest_of("rootcall.policy.redaction") + settings).encode()).hexdigest()[:12]
