"""The record by which a form is carried out only once."""

from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A submission records that a form was sent, in keyed hashes that reveal nothing of it."""

    id = models.CharField(max_length=64, primary_key=True)  # Of all that the browser sent.
    browser = models.CharField(max_length=64, db_index=True)
    page = models.CharField(max_length=64)  # One showing of the page that held the form.
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Encrypted. It is NULL while the view runs, and blank once it is out of date.
    response = models.TextField(null=True)

    class Meta:
        db_table = "station_submissions"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at}"
