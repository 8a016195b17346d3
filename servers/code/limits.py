"""How much one call may read, and for how long."""

import time

from rootcall.schema.errors import SlowError

# Larger files are generated or are data. Their syntax tree would take thirty times this.
MAX_FILE_BYTES = 2**20
# The parser keeps a kilobyte for each open bracket. Those in strings count too, but no real file nears this.
MAX_OPEN_BRACKETS = 10_000
# In one Java statement. A `<` may be a comparison or a generic, so the parser's memory grows quadratically.
MAX_OPEN_ANGLES = 500
# The text of a searched revision is held in memory.
MAX_REPOSITORY_BYTES = 256 * 2**20
MAX_FILES = 200_000
# Hits of one search. Each costs the redaction, and often the parsing, of its file.
MAX_HITS = 200


class Deadline:
    """A tool runs in a thread, which nothing can stop from outside, so it must stop itself."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left <= 0:
            hint = "Name one repository, narrow its folder or exclude, or raise policy.limits.call_timeout."
            raise SlowError("Reading the code ran out of time.", hint)
