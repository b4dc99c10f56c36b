"""Where other apps have a say in plans. Every command imports this, so it imports nothing."""

from django.dispatch import Signal

# Sent with the `asker` of a question. Each receiver returns the `Reservation`s that bind them.
reservations_wanted = Signal()
