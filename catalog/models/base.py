"""What all catalog tables share.

A sync reads a column by its declaration: one that is nullable takes 0 and "" as NULL, one with a
default takes it when nothing is sent, and any other is required.
"""

import uuid
from typing import Any, ClassVar, Self, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

Target = TypeVar("Target", bound=models.Model)

PUBLISHED: list[type[models.Model]] = []


def published(model: type[Target]) -> type[Target]:
    """Serve this table in the API. If the API is public, anyone can then read it."""
    PUBLISHED.append(model)
    return model


def link(to: type[Target] | str, **options: Any) -> "models.ForeignKey[Any, Any]":
    """Return a field for an optional reference to another catalog row."""
    return models.ForeignKey(to, models.PROTECT, null=True, blank=True, **options)


def flag(label: str | None = None) -> "models.BooleanField[bool, bool]":
    return models.BooleanField(label, default=False)


def text(length: int, label: str | None = None) -> "models.CharField[str | None, str | None]":
    return models.CharField(label, max_length=length, null=True, blank=True)


def url(label: str | None = None) -> "models.TextField[str | None, str | None]":
    """Return a field for an address as UEX sent it. Check its value before linking to it."""
    return models.TextField(label, null=True, blank=True)


def number(label: str | None = None) -> "models.PositiveIntegerField[int | None, int | None]":
    return models.PositiveIntegerField(label, null=True, blank=True)


def numbers(label: str | None = None) -> "ArrayField[list[int], list[int]]":
    return ArrayField(models.PositiveIntegerField(), verbose_name=label, default=list, blank=True)


def amount(label: str | None = None, *, digits: int = 18) -> "models.DecimalField[Any, Any]":
    """Return a field for a price or a measure, which is NULL if there is none or it is unknown."""
    return models.DecimalField(label, max_digits=digits, decimal_places=4, null=True, blank=True)


Row = TypeVar("Row", bound="CatalogRow", covariant=True)


class CatalogQuerySet(models.QuerySet[Row]):
    def current(self) -> Self:
        """Return the rows that UEX still lists."""
        return self.filter(retired_at=None)

    def browsable(self) -> Self:
        """Return the current rows that meet the table's `BROWSABLE`, and so are shown."""
        return self.current().filter(self.model.BROWSABLE)


class CatalogRow(models.Model):
    BROWSABLE: ClassVar[Q] = Q()
    # Rows with a nullable reference to this table are complete without it.
    ONLY_DESCRIBES: ClassVar[bool] = False
    SEARCHED: ClassVar[bool] = False  # The one search covers it, if it is published.

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    updated_at = models.DateTimeField(
        auto_now=True, help_text="When a sync last changed this row in Station."
    )
    retired_at = models.DateTimeField(
        null=True, blank=True, help_text="When UEX stopped listing this row."
    )

    objects = CatalogQuerySet.as_manager()

    class Meta:
        abstract = True


class UnlistedRow(models.Model):
    """This entry names a catalog row that UEX no longer lists, but that a hold keeps from being
    retired. The entry goes when UEX lists the row again or the row is retired."""

    row_id = models.UUIDField(primary_key=True)
    table_name = models.CharField(max_length=63)

    class Meta:
        db_table = "station_unlisted_rows"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.row_id} of {self.table_name}"


class Dated(models.Model):
    date_added = models.DateTimeField("added to UEX", null=True, blank=True)
    date_modified = models.DateTimeField("modified at UEX", null=True, blank=True)

    class Meta:
        abstract = True


class Entity(CatalogRow, Dated):
    """An entity is a row with a name and an id at UEX."""

    uex_id = models.PositiveIntegerField("UEX id", unique=True)
    name = models.CharField(max_length=255)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Available(models.Model):
    is_available = flag("used on UEX")
    is_available_live = flag("live")
    is_visible = flag("shown on UEX")

    class Meta:
        abstract = True


class Family(models.Model):
    """These columns give a row a parent in its own table, as a ship's variant has."""

    # The initial migration adds the constraint, as DEFERRABLE INITIALLY DEFERRED.
    parent = link("self", related_name="children", db_constraint=False)
    parent_uex_id = number("parent's UEX id")

    class Meta:
        abstract = True
