"""The interface that every source shares."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from etl.models import Run, RunState

Query = dict[str, Any]


class SourceError(Exception):
    """The records could not be had. The message says why, in an operator's terms."""


class NotRecordedError(SourceError):
    """A folder has no file for the endpoint."""


class RefusedError(Exception):
    """The source must not be loaded into this database, so no run starts."""


@dataclass(frozen=True)
class Request:
    endpoint: str
    queries: tuple[Query, ...] = ({},)  # One call each; their records are joined.
    is_object: bool = False  # The endpoint gives one object, not a list.


@dataclass
class Reply:
    records: list[Any]
    queries: tuple[Query, ...]  # The calls that it answers.

    def drain(self) -> Iterator[Any]:
        """Give up the records in order, so that each one's memory is free once it is read."""
        self.records.reverse()
        while self.records:
            yield self.records.pop()


class Source:
    kind: "Run.Source"
    is_unreachable = False
    starts_afresh = False  # Its first write clears away what earlier runs stored.

    @property
    def arguments(self) -> list[str]:
        """Return the arguments that make `sync_uex` read this source."""
        return []

    def prefetch(self, request: Request) -> None:
        """Start on a request that will be fetched later, if that saves time."""

    def fetch(self, request: Request) -> Reply:
        raise NotImplementedError

    def before_write(self, run: "Run", reply: Reply | None) -> None:
        """Do any work that belongs in a step's transaction, before its table is read."""

    def after_write(self, state: "RunState") -> None:
        """Do any work that belongs in a step's transaction, after its table is written."""

    def close(self, run: "Run") -> None:
        """Stop any work, and leave on `run` what the next one must know."""
