import zlib

from django.db import models


class StoredReply(models.Model):
    """The records of a step's last completed reply, with mappings applied and private keys removed.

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

    @property
    def json(self) -> bytes:
        return zlib.decompress(self.compressed)
