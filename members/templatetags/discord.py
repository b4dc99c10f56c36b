"""What templates need to know about signing in with Discord."""

from django import template

from members.accounts import discord_is_on

register = template.Library()
register.simple_tag(discord_is_on)
