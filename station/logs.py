"""How log records are written."""

import logging
import re

# Whatever ends a line or steers a terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Django logs the address of a request that fails, and these are as good as a password.
SECRET_ADDRESS = re.compile(r"/(join|reset|sheet)/[\w/-]+")
MISTYPED_SHEET_LINK = re.compile(r"[\w-]{32}(?=\.csv)")  # Its secret, wherever it was put.


class Formatter(logging.Formatter):
    """This formatter lets no logged text pass for a record of its own, or give away a link.

    A message takes one line, and each line of a traceback is marked as a continuation.
    """

    def format(self, record: logging.LogRecord) -> str:
        if 400 <= getattr(record, "status_code", 0) < 500:  # A refusal is no fault in Station.
            record = logging.makeLogRecord(vars(record) | {"exc_info": None, "exc_text": None})
        text = SECRET_ADDRESS.sub(r"/\1/[secret]", super().format(record))
        text = MISTYPED_SHEET_LINK.sub("[secret]", text)
        return "\n  | ".join(map(escape, text.split("\n")))

    def formatMessage(self, record: logging.LogRecord) -> str:
        return escape(super().formatMessage(record))


def escape(text: str) -> str:
    return CONTROL_CHARACTERS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
