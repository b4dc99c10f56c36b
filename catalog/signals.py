"""The signal by which the catalog asks when prices were synced. Every command imports it."""

from django.dispatch import Signal

# Sent with `models`, the tables of prices. Each receiver returns a `PriceSync` by model.
price_syncs_wanted = Signal()
