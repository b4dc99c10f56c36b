"""How channels are offered to members, and to the operators who set them up."""

from django.urls import reverse

from members.alerts.forms import WatchForm
from members.models import Channel
from tests.support.admin import text_of, url_of


def test_a_watch_offers_channels_in_order_regardless_of_case(db):
    for name in ("Zinc", "haulers", "Alpha"):
        Channel.objects.create(name=name, for_members=True)
    offered = [label for _, label in WatchForm().fields["channel"].choices]
    assert offered == ["Alpha", "haulers", "Zinc"]


def test_only_a_saved_channel_offers_to_keep_its_address(admin_client):
    saved = Channel.objects.create(name="haulers")
    assert "blank to keep it" in text_of(admin_client.get(url_of(saved)))
    assert "blank to keep it" not in text_of(admin_client.get(reverse("admin:members_channel_add")))
