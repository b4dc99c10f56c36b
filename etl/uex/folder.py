"""A folder with one `<endpoint>.json` per endpoint: reading it, and recording into it."""

from pathlib import Path

from etl.models import Run
from etl.uex.envelope import MAX_BYTES, TOO_LARGE, enveloped, records_in
from etl.uex.privacy import public
from etl.uex.source import NotRecordedError, Reply, Request, Source, SourceError


def file_in(folder: Path, endpoint: str) -> Path:
    return folder / f"{endpoint}.json"


class FolderSource(Source):
    kind = Run.Source.FOLDER

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def fetch(self, request: Request) -> Reply:
        path = file_in(self.folder, request.endpoint)
        try:
            if path.stat().st_size > MAX_BYTES:
                raise SourceError(TOO_LARGE)
            return Reply(records_in(path.read_bytes(), request))
        except FileNotFoundError:
            raise NotRecordedError(f"no {path.name}; table left alone") from None
        except (OSError, SourceError) as error:
            raise SourceError(f"{path.name} cannot be used: {error}.") from None


def record(folder: Path, request: Request, reply: Reply) -> None:
    path = file_in(folder, request.endpoint)
    draft = path.with_suffix(".part")
    try:
        draft.write_bytes(enveloped(public(reply.records), request))
        draft.replace(path)
    except OSError as error:
        raise SourceError(f"{path.name} cannot be recorded: {error}.") from None
