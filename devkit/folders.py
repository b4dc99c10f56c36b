"""Writing and reading the folders that `--from` takes. A world is records by endpoint."""

import json

from devkit.uex_server import envelope


def write_world(folder, world):
    folder.mkdir(parents=True, exist_ok=True)
    for endpoint, records in world.items():
        (folder / f"{endpoint}.json").write_text(
            json.dumps(envelope(records), separators=(",", ":"))
        )
    return folder


def read_world(folder):
    documents = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}
    return {name: records_of(document) for name, document in documents.items()}


def records_of(document):
    return document if isinstance(document, list) else document.get("data", document)
