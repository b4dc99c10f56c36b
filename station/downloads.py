"""Sending streamed responses, such as CSV, so that no number of them holds up other requests.

A few threads of their own write them to temporary files, however slowly the clients read.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from tempfile import TemporaryFile
from threading import Condition
from typing import Any, Self

# These three are for each web process.
WRITING_THREADS = 2  # Each has a database connection.
MOST_DOWNLOADS = 32
MOST_BYTES = 512 * 2**20  # In temporary files. Past it, the oldest download is cut off.

PATIENCE_SECONDS = 60  # A download that has lasted longer gives its place to one that needs it.
BLOCK_SIZE = 2**16


class Downloads:
    """The downloads that one web process has under way, oldest first."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(WRITING_THREADS)
        self.active: list[Download] = []
        self.changed = Condition()  # Guards the list and every download's state.

    def start(self, response: Any) -> "Download | None":
        """Return the response's body, or None if there is no place for another download."""
        with self.changed:
            if len(self.active) >= MOST_DOWNLOADS:
                if time.monotonic() - self.active[0].started_at < PATIENCE_SECONDS:
                    return None
                self.active[0].close()
            self.active.append(download := Download(self))
        self.threads.submit(download.write, response)
        return download

    def limit_disk_use(self) -> None:
        while len(self.active) > 1 and sum(each.written for each in self.active) > MOST_BYTES:
            self.active[0].close()


class Download:
    """A download is a WSGI body that reads a temporary file while a thread still writes it."""

    def __init__(self, downloads: Downloads) -> None:
        self.downloads, self.changed = downloads, downloads.changed
        self.file = TemporaryFile()  # noqa: SIM115  `close` closes it.
        self.started_at = time.monotonic()
        self.written = self.sent = 0
        self.is_complete = False
        self.failure: Exception | None = None

    def write(self, response: Any) -> None:
        """Write the response to the file, and stop early once the download has been closed."""
        try:
            with closing(response):
                for chunk in response:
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
                self.failure = self.failure or TimeoutError("A slow download was cut off.")
                self.downloads.active.remove(self)
                self.changed.notify_all()
                self.file.close()
