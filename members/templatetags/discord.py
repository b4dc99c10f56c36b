"""What templates need to know about signing in with Discord."""

from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def discord_is_on() -> bool:
    return bool(settings.STATION_DISCORD_CLIENT_ID)
