"""A folder with one `<endpoint>.json` per endpoint: reading it, and recording into it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from etl.models import Run
from etl.uex.envelope import MAX_BYTES, TOO_LARGE, enveloped, records_in
from etl.uex.privacy import public
from etl.uex.source import NotRecordedError, Reply, Request, Source, SourceError

NOTE = "INCOMPLETE.txt"


def file_in(folder: Path, endpoint: str) -> Path:
    return folder / f"{endpoint}.json"


class FolderSource(Source):
    kind = Run.Source.FOLDER

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def arguments(self) -> list[str]:
        return ["--from", str(self.folder.absolute())]

    def fetch(self, request: Request) -> Reply:
        path = file_in(self.folder, request.endpoint)
        try:
            if path.stat().st_size > MAX_BYTES:
                raise SourceError(TOO_LARGE)
            return Reply(records_in(path.read_bytes(), request), request.queries)
        except FileNotFoundError:
            raise NotRecordedError(f"no {path.name}; table left alone") from None
        except (OSError, SourceError) as error:
            raise SourceError(f"{path.name} cannot be used: {error}.") from None


class Recorder:
    """A recorder saves replies, and each replaces an earlier file only once its step completes.

    A note in the folder says what the recording lacks, even if the run is killed.
    """

    def __init__(self, folder: Path, endpoints: Iterable[str], *, has_mappings: bool) -> None:
        self.folder, self.awaited, self.has_mappings = folder, list(endpoints), has_mappings
        self.write_note()

    def draft(self, request: Request, reply: Reply) -> None:
        path = file_in(self.folder, request.endpoint)
        try:
            path.with_suffix(".unused").write_bytes(enveloped(public(reply.records), request))
        except OSError as error:
            raise SourceError(f"{path.name} cannot be recorded: {error}.") from None

    def keep(self, endpoint: str) -> None:
        path = file_in(self.folder, endpoint)
        with suppress(OSError):  # It stays awaited, and so is reported.
            path.with_suffix(".unused").replace(path)
            self.awaited.remove(endpoint)
        self.write_note()

    def gaps(self) -> list[str]:
        paths = [file_in(self.folder, endpoint) for endpoint in self.awaited]
        names = {
            "Missing from the recording": [path.name for path in paths if not path.is_file()],
            "Left from an earlier recording": [path.name for path in paths if path.is_file()],
        }
        lines = [f"{what}: {', '.join(files)}." for what, files in names.items() if files]
        if self.has_mappings:
            lines.append("The recording holds UEX's records without the mappings that patch them.")
        return lines

    def write_note(self) -> None:
        with suppress(OSError):  # Then no reply can be saved either, which fails each step.
            if lines := self.gaps():
                (self.folder / NOTE).write_text("\n".join(lines) + "\n")
            else:
                (self.folder / NOTE).unlink(missing_ok=True)


def gaps_noted_in(folder: Path) -> list[str]:
    try:
        return (folder / NOTE).read_text(errors="replace").splitlines()[:3]
    except OSError:
        return []
