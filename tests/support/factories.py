"""Catalog rows made directly, for tests that are not about syncing."""

import factory
from django.utils import timezone

from catalog import models


class RowFactory(factory.django.DjangoModelFactory):
    uex_id = factory.Sequence(lambda number: 1000 + number)


class EntityFactory(RowFactory):
    name = factory.Sequence(lambda number: f"Number {number}")


class LiveFactory(EntityFactory):
    is_available_live = True


class StarSystemFactory(LiveFactory):
    class Meta:
        model = models.StarSystem


class OrbitFactory(LiveFactory):
    class Meta:
        model = models.Orbit

    star_system = factory.SubFactory(StarSystemFactory)


class InOrbitFactory(LiveFactory):
    orbit = None
    star_system = factory.LazyAttribute(lambda row: row.orbit and row.orbit.star_system)


class SpaceStationFactory(InOrbitFactory):
    class Meta:
        model = models.SpaceStation


class TerminalFactory(InOrbitFactory):
    class Meta:
        model = models.Terminal


class OrbitDistanceFactory(RowFactory):
    class Meta:
        model = models.OrbitDistance


class CommodityFactory(LiveFactory):
    class Meta:
        model = models.Commodity


class VehicleFactory(EntityFactory):
    class Meta:
        model = models.Vehicle


class CommodityPriceFactory(RowFactory):
    class Meta:
        model = models.CommodityPrice

    reported_at = factory.LazyFunction(timezone.now)


class CityFactory(InOrbitFactory):
    class Meta:
        model = models.City
