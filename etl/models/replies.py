from django.db import models


class StoredReply(models.Model):
    """A stored reply has a step's latest sound records, with mappings and without private keys.

    The tables cannot give these back, since reading a record loses keys, types and order.
    """

    endpoint = models.CharField(max_length=100, primary_key=True)
    compressed = models.BinaryField(help_text="A JSON list of the records, compressed with zlib.")
    digest = models.CharField(max_length=64, help_text="The SHA-256 of that JSON.")

    class Meta:
        db_table = "station_etl_replies"
        default_permissions = ()

    def __str__(self) -> str:
        return self.endpoint
