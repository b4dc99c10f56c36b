"""The signal by which other apps add to plans. Every command imports it, so keep it light."""

from django.dispatch import Signal

# Sent with the `asker` of a question. Each receiver returns the `Reservation`s that bind them.
reservations_wanted = Signal()
