"""A view that knows nothing of TooBusy still answers it with a 429."""

import pytest
from django.urls import path

from station import urls
from toolkit.costly import TooBusy


def busy_view(request):
    raise TooBusy


urlpatterns = [path("busy/", busy_view), *urls.urlpatterns]


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_any_page_asks_its_reader_to_try_again(db, client, method):
    reply = client.generic(method, "/busy/")
    assert (reply.status_code, reply["Retry-After"]) == (429, "3")
    assert "Ask again in a few seconds." in reply.text
