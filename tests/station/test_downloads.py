"""Slow, abandoned and numerous downloads."""

from threading import Event

import pytest
from django.http import StreamingHttpResponse

from station import downloads, limits


def response_of(*chunks):
    return StreamingHttpResponse(iter(chunks))


def test_exports_take_none_of_the_threads_that_answer_pages():
    application, finish = limits.LimitedApplication(), Event()

    def export():
        assert finish.wait(30)
        yield b"row"

    count = 2 * limits.DJANGO_THREADS
    bodies = [application.stream(StreamingHttpResponse(export())) for _ in range(count)]
    assert application.django_threads.submit(str, "page").result(30) == "page"
    finish.set()
    assert [b"".join(body) for body in bodies] == [b"row"] * count
    assert application.downloads.active == []


def test_an_abandoned_export_stops_being_written():
    stopped = Event()

    def endless():
        try:
            while True:
                yield b"row"
        finally:
            stopped.set()

    body = downloads.Downloads().start(StreamingHttpResponse(endless()))
    next(body)
    body.close()
    assert stopped.wait(30)


def test_a_stalled_download_keeps_its_place_only_for_a_while(transactional_db, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_DOWNLOADS", 1)
    application = limits.LimitedApplication()
    stalled = application.stream(response_of(b"first"))
    with pytest.raises(limits.Refusal):
        application.stream(response_of(b"second"))
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0)
    assert b"".join(application.stream(response_of(b"third"))) == b"third"
    with pytest.raises(TimeoutError):
        next(stalled)


def test_unread_files_cannot_fill_the_disk(monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", downloads.BLOCK_SIZE * 3)
    server, content = downloads.Downloads(), b"x" * downloads.BLOCK_SIZE * 2
    stalled = server.start(response_of(content))
    next(stalled)
    assert b"".join(server.start(response_of(content))) == content
    with pytest.raises(TimeoutError):
        next(stalled)
