"""The interface that both sources share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from etl.models import Run

Query = dict[str, int]


class SourceError(Exception):
    """The records could not be had. The message says why, in an operator's terms."""


class NotRecordedError(SourceError):
    """A folder has no file for the endpoint."""


@dataclass(frozen=True)
class Request:
    endpoint: str
    queries: tuple[Query, ...] = ({},)  # One call each; their records are joined.
    is_object: bool = False  # The endpoint gives one object, not a list.


@dataclass
class Reply:
    records: list[Any]
    empty_queries: list[Query] = field(default_factory=list)

    def drain(self) -> Iterator[Any]:
        """Give up the records in order, so that each one's memory is free once it is read."""
        self.records.reverse()
        while self.records:
            yield self.records.pop()


class Source:
    kind: Run.Source
    is_unreachable = False

    def prefetch(self, request: Request) -> None:
        """Start on a request that will be fetched later, if that saves time."""

    def fetch(self, request: Request) -> Reply:
        raise NotImplementedError

    def close(self, run: Run) -> None:
        """Stop any work, and leave on `run` what the next one must know."""
