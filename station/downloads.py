"""Sending streamed responses, such as CSV, so that no number of them holds up other requests.

A few threads of their own write them to temporary files, however slowly the clients read.
"""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from tempfile import TemporaryFile
from threading import Condition
from typing import Any, Self

from django.http import HttpRequest

# These three are for each web process.
WRITING_THREADS = 2  # Each has a database connection.
MOST_DOWNLOADS = 32
MOST_BYTES = 512 * 2**20  # In temporary files.

PATIENCE_SECONDS = 60  # A download that has lasted longer gives its place to one that needs it.
BLOCK_SIZE = 2**16


def note_caller(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    """Return middleware that notes on each streamed response which account it is for."""

    def middleware(request: HttpRequest) -> Any:
        response = get_response(request)
        if response.streaming:
            response.caller = request.user.pk
        return response

    return middleware


class Downloads:
    """These are the downloads of one web process. Callers share its places, threads and disk.

    One caller may use all of them until another needs some. Callers with no account count as one.
    """

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(WRITING_THREADS)
        self.active: list[Download] = []  # Oldest first.
        self.unwritten: list[Download] = []  # These wait for a thread.
        self.changed = Condition()  # Guards the lists and every download's state.

    def start(self, response: Any) -> "Download | None":
        """Return the response's body, or None if there is no place for another download."""
        caller = getattr(response, "caller", None)
        with self.changed:
            if len(self.active) >= MOST_DOWNLOADS:
                if (displaced := self.displaced_by(caller)) is None:
                    return None
                displaced.close()
            download = Download(self, response, caller)
            self.active.append(download)
            self.unwritten.append(download)
        self.threads.submit(self.write_next)
        return download

    def held_by(self, caller: int | None) -> "list[Download]":
        return [each for each in self.active if each.caller == caller]

    def displaced_by(self, caller: int | None) -> "Download | None":
        """Return the download that must give its place to a new one of this caller's, if any."""
        most = max((self.held_by(each.caller) for each in self.active), key=len)
        if len(most) > len(self.held_by(caller)) + 1:
            return most[-1]
        oldest = self.active[0]
        return oldest if time.monotonic() - oldest.started_at >= PATIENCE_SECONDS else None

    def write_next(self) -> None:
        """Write a waiting download of the caller who has the fewest."""
        with self.changed:
            download = min(self.unwritten, key=lambda each: len(self.held_by(each.caller)))
            self.unwritten.remove(download)
        download.write()

    def limit_disk_use(self) -> None:
        """While the files are too large, cut off the oldest of the caller who has most on disk."""
        while len(self.active) > 1 and bytes_in(self.active) > MOST_BYTES:
            max((self.held_by(each.caller) for each in self.active), key=bytes_in)[0].close()


def bytes_in(downloads: "list[Download]") -> int:
    return sum(each.written for each in downloads)


class Download:
    """A download is a WSGI body that reads a temporary file while a thread still writes it."""

    def __init__(self, downloads: Downloads, response: Any, caller: int | None) -> None:
        self.response, self.caller = response, caller
        self.downloads, self.changed = downloads, downloads.changed
        self.file = TemporaryFile()  # noqa: SIM115  `close` closes it.
        self.started_at = time.monotonic()
        self.written = self.sent = 0
        self.is_complete = False
        self.failure: Exception | None = None

    def write(self) -> None:
        """Write the response to the file, and stop early once the download has been closed."""
        try:
            with closing(self.response):
                for chunk in self.response:
                    with self.changed:
                        self.written += self.file.write(chunk)  # Fails if the file is closed.
                        self.file.flush()
                        self.downloads.limit_disk_use()
                        self.changed.notify_all()
        except Exception as error:
            self.failure = self.failure or error
        with self.changed:
            self.is_complete = True
            self.changed.notify_all()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> bytes:
        with self.changed:
            self.changed.wait_for(
                lambda: self.sent < self.written or self.is_complete or self.failure
            )
            if not self.failure and self.sent < self.written:
                block = os.pread(self.file.fileno(), BLOCK_SIZE, self.sent)
                self.sent += len(block)
                return block
        # After an error the server drops the connection, so that the file does not look complete.
        ending = self.failure or StopIteration()
        self.close()
        raise ending

    def close(self) -> None:
        with self.changed:
            if not self.file.closed:
                self.failure = self.failure or TimeoutError("A download was cut off to make room.")
                self.downloads.active.remove(self)
                self.changed.notify_all()
                self.file.close()
