"""Slow, abandoned and numerous downloads."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.http import StreamingHttpResponse

from station import downloads, limits


def response_of(*chunks, caller=None):
    response = StreamingHttpResponse(iter(chunks))
    response.caller = caller
    return response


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


def test_a_caller_who_holds_every_place_gives_up_half_to_another(monkeypatch):
    monkeypatch.setattr(downloads, "MOST_DOWNLOADS", 4)
    server = downloads.Downloads()
    first = [server.start(response_of(b"row", caller=1)) for _ in range(5)]
    second = [server.start(response_of(b"row", caller=2)) for _ in range(3)]
    assert first[4] is second[2] is server.start(response_of(b"row", caller=1)) is None
    assert [b"".join(body) for body in first[:2] + second[:2]] == [b"row"] * 4
    with pytest.raises(TimeoutError):
        next(first[3])


def test_a_caller_does_not_wait_behind_all_of_anothers_downloads():
    server, queued = downloads.Downloads(), Event()
    server.threads, order = ThreadPoolExecutor(1), []
    server.threads.submit(queued.wait, 30)
    for caller in (1, 1, 1, 2):
        response = response_of(caller=caller)
        response.streaming_content = map(order.append, [caller])
        server.start(response)
    queued.set()
    server.threads.shutdown()
    assert order == [2, 1, 1, 1]


def test_a_caller_who_fills_the_disk_cuts_off_nobody_else(monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 10)
    server = downloads.Downloads()
    server.threads = ThreadPoolExecutor(1)
    small = server.start(response_of(b"row", caller=1))
    large = [server.start(response_of(b"x" * 6, caller=2)) for _ in range(2)]
    server.threads.shutdown()
    assert [b"".join(small), b"".join(large[1])] == [b"row", b"x" * 6]


def test_an_export_frees_its_thread_however_slowly_it_is_read():
    rows, written = [b"%d" % number * 50_000 for number in range(9)], Event()

    def export():
        yield from rows
        written.set()

    body = limits.LimitedApplication().stream(StreamingHttpResponse(export()))
    first = next(body)
    assert written.wait(30)
    assert first + b"".join(body) == b"".join(rows)


def test_an_export_that_fails_does_not_look_complete():
    def export():
        yield b"name\n"
        raise ConnectionError

    with pytest.raises(ConnectionError):
        list(limits.LimitedApplication().stream(StreamingHttpResponse(export())))
