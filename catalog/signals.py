"""Where other apps tell the catalog what it cannot know. Every command imports this file."""

from django.dispatch import Signal

# Sent with `models`, the tables of prices. Each receiver returns a `PriceSync` by model.
price_syncs_wanted = Signal()
