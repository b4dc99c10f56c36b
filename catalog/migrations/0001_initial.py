import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


def parent_key(table: str) -> migrations.RunSQL:
    """Deferred, so that a row may be written before its parent."""
    return migrations.RunSQL(
        f"ALTER TABLE {table} ADD CONSTRAINT {table}_parent_fk FOREIGN KEY (parent_id) "
        f"REFERENCES {table} (id) DEFERRABLE INITIALLY DEFERRED",
        f"ALTER TABLE {table} DROP CONSTRAINT {table}_parent_fk",
    )


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="GameVersion",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("live", models.CharField(blank=True, max_length=50, null=True)),
                ("ptu", models.CharField(blank=True, max_length=50, null=True, verbose_name="PTU")),
            ],
            options={
                "db_table": "station_game_versions",
            },
        ),
        migrations.CreateModel(
            name="Faction",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("wiki", models.TextField(blank=True, null=True)),
                ("is_piracy", models.BooleanField(default=False, verbose_name="piracy")),
                (
                    "is_bounty_hunting",
                    models.BooleanField(default=False, verbose_name="bounty hunting"),
                ),
                (
                    "ids_star_systems",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="star systems' UEX ids",
                    ),
                ),
                (
                    "ids_factions_friendly",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="friendly factions' UEX ids",
                    ),
                ),
                (
                    "ids_factions_hostile",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="hostile factions' UEX ids",
                    ),
                ),
            ],
            options={
                "db_table": "station_factions",
            },
        ),
        migrations.CreateModel(
            name="Jurisdiction",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jurisdictions",
                        to="catalog.faction",
                    ),
                ),
                ("wiki", models.TextField(blank=True, null=True)),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
            ],
            options={
                "db_table": "station_jurisdictions",
            },
        ),
        migrations.CreateModel(
            name="Company",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                ("industry", models.CharField(blank=True, max_length=255, null=True)),
                ("wiki", models.TextField(blank=True, null=True)),
                (
                    "is_item_manufacturer",
                    models.BooleanField(default=False, verbose_name="makes items"),
                ),
                (
                    "is_vehicle_manufacturer",
                    models.BooleanField(default=False, verbose_name="makes vehicles"),
                ),
            ],
            options={
                "verbose_name_plural": "companies",
                "db_table": "station_companies",
            },
        ),
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("type", models.CharField(blank=True, max_length=50, null=True)),
                ("section", models.CharField(blank=True, max_length=255, null=True)),
                ("is_game_related", models.BooleanField(default=False, verbose_name="in the game")),
                ("is_mining", models.BooleanField(default=False, verbose_name="mining")),
            ],
            options={
                "verbose_name_plural": "categories",
                "db_table": "station_categories",
            },
        ),
        migrations.CreateModel(
            name="StarSystem",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("wiki", models.TextField(blank=True, null=True)),
            ],
            options={
                "db_table": "station_star_systems",
            },
        ),
        migrations.CreateModel(
            name="Orbit",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "name_origin",
                    models.CharField(
                        blank=True, max_length=255, null=True, verbose_name="discovery name"
                    ),
                ),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                ("is_lagrange", models.BooleanField(default=False, verbose_name="Lagrange point")),
                ("is_man_made", models.BooleanField(default=False, verbose_name="man-made")),
                ("is_asteroid", models.BooleanField(default=False, verbose_name="asteroid")),
                ("is_planet", models.BooleanField(default=False, verbose_name="planet")),
                ("is_star", models.BooleanField(default=False, verbose_name="star")),
                ("is_jump_point", models.BooleanField(default=False, verbose_name="jump point")),
            ],
            options={
                "db_table": "station_orbits",
                "default_related_name": "orbits",
            },
        ),
        migrations.CreateModel(
            name="Planet",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "name_origin",
                    models.CharField(
                        blank=True, max_length=255, null=True, verbose_name="discovery name"
                    ),
                ),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                ("orbit_name", models.CharField(blank=True, max_length=255, null=True)),
            ],
            options={
                "db_table": "station_planets",
                "default_related_name": "planets",
            },
        ),
        migrations.CreateModel(
            name="Moon",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "name_origin",
                    models.CharField(
                        blank=True, max_length=255, null=True, verbose_name="discovery name"
                    ),
                ),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                ("orbit_name", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "parent_planet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.planet",
                    ),
                ),
            ],
            options={
                "db_table": "station_moons",
                "default_related_name": "moons",
            },
        ),
        migrations.CreateModel(
            name="City",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                (
                    "planet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.planet",
                    ),
                ),
                (
                    "moon",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.moon",
                    ),
                ),
                (
                    "pad_types",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="pads",
                    ),
                ),
                ("is_monitored", models.BooleanField(default=False, verbose_name="monitored")),
                ("is_armistice", models.BooleanField(default=False, verbose_name="armistice")),
                ("is_landable", models.BooleanField(default=False, verbose_name="landable")),
                (
                    "is_decommissioned",
                    models.BooleanField(default=False, verbose_name="decommissioned"),
                ),
                (
                    "has_quantum_marker",
                    models.BooleanField(default=False, verbose_name="quantum marker"),
                ),
                (
                    "has_trade_terminal",
                    models.BooleanField(default=False, verbose_name="trade terminal"),
                ),
                ("has_habitation", models.BooleanField(default=False, verbose_name="habitation")),
                ("has_refinery", models.BooleanField(default=False, verbose_name="refinery")),
                (
                    "has_cargo_center",
                    models.BooleanField(default=False, verbose_name="cargo center"),
                ),
                ("has_clinic", models.BooleanField(default=False, verbose_name="clinic")),
                ("has_food", models.BooleanField(default=False, verbose_name="food")),
                ("has_shops", models.BooleanField(default=False, verbose_name="shops")),
                ("has_refuel", models.BooleanField(default=False, verbose_name="refuel")),
                ("has_repair", models.BooleanField(default=False, verbose_name="repair")),
                ("has_gravity", models.BooleanField(default=False, verbose_name="gravity")),
                (
                    "has_loading_dock",
                    models.BooleanField(default=False, verbose_name="loading dock"),
                ),
                (
                    "has_docking_port",
                    models.BooleanField(default=False, verbose_name="docking port"),
                ),
                (
                    "has_freight_elevator",
                    models.BooleanField(default=False, verbose_name="freight elevator"),
                ),
                ("wiki", models.TextField(blank=True, null=True)),
            ],
            options={
                "verbose_name_plural": "cities",
                "db_table": "station_cities",
                "default_related_name": "cities",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["pad_types"], name="city_pad_types"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SpaceStation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                (
                    "planet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.planet",
                    ),
                ),
                (
                    "moon",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.moon",
                    ),
                ),
                (
                    "pad_types",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="pads",
                    ),
                ),
                ("is_monitored", models.BooleanField(default=False, verbose_name="monitored")),
                ("is_armistice", models.BooleanField(default=False, verbose_name="armistice")),
                ("is_landable", models.BooleanField(default=False, verbose_name="landable")),
                (
                    "is_decommissioned",
                    models.BooleanField(default=False, verbose_name="decommissioned"),
                ),
                (
                    "has_quantum_marker",
                    models.BooleanField(default=False, verbose_name="quantum marker"),
                ),
                (
                    "has_trade_terminal",
                    models.BooleanField(default=False, verbose_name="trade terminal"),
                ),
                ("has_habitation", models.BooleanField(default=False, verbose_name="habitation")),
                ("has_refinery", models.BooleanField(default=False, verbose_name="refinery")),
                (
                    "has_cargo_center",
                    models.BooleanField(default=False, verbose_name="cargo center"),
                ),
                ("has_clinic", models.BooleanField(default=False, verbose_name="clinic")),
                ("has_food", models.BooleanField(default=False, verbose_name="food")),
                ("has_shops", models.BooleanField(default=False, verbose_name="shops")),
                ("has_refuel", models.BooleanField(default=False, verbose_name="refuel")),
                ("has_repair", models.BooleanField(default=False, verbose_name="repair")),
                ("has_gravity", models.BooleanField(default=False, verbose_name="gravity")),
                (
                    "has_loading_dock",
                    models.BooleanField(default=False, verbose_name="loading dock"),
                ),
                (
                    "has_docking_port",
                    models.BooleanField(default=False, verbose_name="docking port"),
                ),
                (
                    "has_freight_elevator",
                    models.BooleanField(default=False, verbose_name="freight elevator"),
                ),
                (
                    "city",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.city",
                        verbose_name="nearby city",
                    ),
                ),
                (
                    "is_lagrange",
                    models.BooleanField(default=False, verbose_name="at a Lagrange point"),
                ),
                (
                    "is_jump_point",
                    models.BooleanField(default=False, verbose_name="at a jump point"),
                ),
            ],
            options={
                "db_table": "station_space_stations",
                "default_related_name": "space_stations",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["pad_types"], name="spacestation_pad_types"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Outpost",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                (
                    "planet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.planet",
                    ),
                ),
                (
                    "moon",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.moon",
                    ),
                ),
                (
                    "pad_types",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="pads",
                    ),
                ),
                ("is_monitored", models.BooleanField(default=False, verbose_name="monitored")),
                ("is_armistice", models.BooleanField(default=False, verbose_name="armistice")),
                ("is_landable", models.BooleanField(default=False, verbose_name="landable")),
                (
                    "is_decommissioned",
                    models.BooleanField(default=False, verbose_name="decommissioned"),
                ),
                (
                    "has_quantum_marker",
                    models.BooleanField(default=False, verbose_name="quantum marker"),
                ),
                (
                    "has_trade_terminal",
                    models.BooleanField(default=False, verbose_name="trade terminal"),
                ),
                ("has_habitation", models.BooleanField(default=False, verbose_name="habitation")),
                ("has_refinery", models.BooleanField(default=False, verbose_name="refinery")),
                (
                    "has_cargo_center",
                    models.BooleanField(default=False, verbose_name="cargo center"),
                ),
                ("has_clinic", models.BooleanField(default=False, verbose_name="clinic")),
                ("has_food", models.BooleanField(default=False, verbose_name="food")),
                ("has_shops", models.BooleanField(default=False, verbose_name="shops")),
                ("has_refuel", models.BooleanField(default=False, verbose_name="refuel")),
                ("has_repair", models.BooleanField(default=False, verbose_name="repair")),
                ("has_gravity", models.BooleanField(default=False, verbose_name="gravity")),
                (
                    "has_loading_dock",
                    models.BooleanField(default=False, verbose_name="loading dock"),
                ),
                (
                    "has_docking_port",
                    models.BooleanField(default=False, verbose_name="docking port"),
                ),
                (
                    "has_freight_elevator",
                    models.BooleanField(default=False, verbose_name="freight elevator"),
                ),
            ],
            options={
                "db_table": "station_outposts",
                "default_related_name": "outposts",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["pad_types"], name="outpost_pad_types"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Poi",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.faction",
                    ),
                ),
                (
                    "jurisdiction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.jurisdiction",
                    ),
                ),
                ("is_default", models.BooleanField(default=False, verbose_name="default")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                (
                    "planet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.planet",
                    ),
                ),
                (
                    "moon",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.moon",
                    ),
                ),
                (
                    "pad_types",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="pads",
                    ),
                ),
                ("is_monitored", models.BooleanField(default=False, verbose_name="monitored")),
                ("is_armistice", models.BooleanField(default=False, verbose_name="armistice")),
                ("is_landable", models.BooleanField(default=False, verbose_name="landable")),
                (
                    "is_decommissioned",
                    models.BooleanField(default=False, verbose_name="decommissioned"),
                ),
                (
                    "has_quantum_marker",
                    models.BooleanField(default=False, verbose_name="quantum marker"),
                ),
                (
                    "has_trade_terminal",
                    models.BooleanField(default=False, verbose_name="trade terminal"),
                ),
                ("has_habitation", models.BooleanField(default=False, verbose_name="habitation")),
                ("has_refinery", models.BooleanField(default=False, verbose_name="refinery")),
                (
                    "has_cargo_center",
                    models.BooleanField(default=False, verbose_name="cargo center"),
                ),
                ("has_clinic", models.BooleanField(default=False, verbose_name="clinic")),
                ("has_food", models.BooleanField(default=False, verbose_name="food")),
                ("has_shops", models.BooleanField(default=False, verbose_name="shops")),
                ("has_refuel", models.BooleanField(default=False, verbose_name="refuel")),
                ("has_repair", models.BooleanField(default=False, verbose_name="repair")),
                ("has_gravity", models.BooleanField(default=False, verbose_name="gravity")),
                (
                    "has_loading_dock",
                    models.BooleanField(default=False, verbose_name="loading dock"),
                ),
                (
                    "has_docking_port",
                    models.BooleanField(default=False, verbose_name="docking port"),
                ),
                (
                    "has_freight_elevator",
                    models.BooleanField(default=False, verbose_name="freight elevator"),
                ),
                ("type", models.CharField(blank=True, max_length=100, null=True)),
                ("subtype", models.CharField(blank=True, max_length=100, null=True)),
                (
                    "space_station",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.spacestation",
                    ),
                ),
                (
                    "city",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.city",
                    ),
                ),
                (
                    "outpost",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.outpost",
                    ),
                ),
                ("is_mining_related", models.BooleanField(default=False, verbose_name="mining")),
            ],
            options={
                "verbose_name": "point of interest",
                "verbose_name_plural": "points of interest",
                "db_table": "station_pois",
                "default_related_name": "pois",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["pad_types"], name="poi_pad_types"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="JumpPoint",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                (
                    "uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, unique=True, verbose_name="UEX id"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=255, null=True)),
                ("is_synthetic", models.BooleanField(default=False, verbose_name="synthetic")),
                (
                    "source_uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="source's UEX id"
                    ),
                ),
                (
                    "entry_orbit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jumps_out",
                        to="catalog.orbit",
                    ),
                ),
                (
                    "exit_orbit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jumps_in",
                        to="catalog.orbit",
                    ),
                ),
                (
                    "star_system_origin",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jumps_out",
                        to="catalog.starsystem",
                        verbose_name="from system",
                    ),
                ),
                (
                    "star_system_destination",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jumps_in",
                        to="catalog.starsystem",
                        verbose_name="to system",
                    ),
                ),
                (
                    "size",
                    models.CharField(
                        blank=True,
                        choices=[("S", "S"), ("M", "M"), ("L", "L"), ("XL", "XL"), ("XXL", "XXL")],
                        max_length=10,
                        null=True,
                    ),
                ),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
            ],
            options={
                "db_table": "station_jump_points",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("is_synthetic", False),
                                ("source_uex_id", None),
                                ("uex_id__isnull", False),
                            ),
                            models.Q(
                                ("is_synthetic", True),
                                ("source_uex_id__isnull", False),
                                ("uex_id", None),
                            ),
                            _connector="OR",
                        ),
                        name="jump_point_is_real_or_has_a_source",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Terminal",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("nickname", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "fullname",
                    models.CharField(
                        blank=True, max_length=255, null=True, verbose_name="full name"
                    ),
                ),
                (
                    "displayname",
                    models.CharField(
                        blank=True, max_length=255, null=True, verbose_name="display name"
                    ),
                ),
                (
                    "terminal_type",
                    models.CharField(blank=True, max_length=50, null=True, verbose_name="type"),
                ),
                (
                    "location_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("space_station", "Space Station"),
                            ("outpost", "Outpost"),
                            ("city", "City"),
                            ("poi", "Point of interest"),
                        ],
                        max_length=30,
                        null=True,
                    ),
                ),
                (
                    "location_uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="location's UEX id"
                    ),
                ),
                (
                    "star_system",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.starsystem",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.orbit",
                    ),
                ),
                (
                    "planet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.planet",
                    ),
                ),
                (
                    "moon",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.moon",
                    ),
                ),
                (
                    "space_station",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.spacestation",
                    ),
                ),
                (
                    "outpost",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.outpost",
                    ),
                ),
                (
                    "city",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.city",
                    ),
                ),
                (
                    "poi",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.poi",
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.faction",
                    ),
                ),
                (
                    "company",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.company",
                    ),
                ),
                (
                    "max_container_size",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="largest box (SCU)"
                    ),
                ),
                ("game_version", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "is_default_system",
                    models.BooleanField(default=False, verbose_name="system's default"),
                ),
                (
                    "is_affinity_influenceable",
                    models.BooleanField(default=False, verbose_name="affinity counts"),
                ),
                ("is_habitation", models.BooleanField(default=False, verbose_name="habitation")),
                ("is_refinery", models.BooleanField(default=False, verbose_name="refinery")),
                (
                    "is_cargo_center",
                    models.BooleanField(default=False, verbose_name="cargo center"),
                ),
                ("is_medical", models.BooleanField(default=False, verbose_name="medical")),
                ("is_food", models.BooleanField(default=False, verbose_name="food")),
                (
                    "is_shop_fps",
                    models.BooleanField(default=False, verbose_name="personal gear shop"),
                ),
                (
                    "is_shop_vehicle",
                    models.BooleanField(default=False, verbose_name="vehicle shop"),
                ),
                ("is_refuel", models.BooleanField(default=False, verbose_name="refuel")),
                ("is_repair", models.BooleanField(default=False, verbose_name="repair")),
                ("is_nqa", models.BooleanField(default=False, verbose_name="no questions asked")),
                (
                    "is_jump_point",
                    models.BooleanField(default=False, verbose_name="at a jump point"),
                ),
                (
                    "is_player_owned",
                    models.BooleanField(default=False, verbose_name="player-owned"),
                ),
                ("is_auto_load", models.BooleanField(default=False, verbose_name="auto-load")),
                (
                    "has_loading_dock",
                    models.BooleanField(default=False, verbose_name="loading dock"),
                ),
                (
                    "has_docking_port",
                    models.BooleanField(default=False, verbose_name="docking port"),
                ),
                (
                    "has_freight_elevator",
                    models.BooleanField(default=False, verbose_name="freight elevator"),
                ),
            ],
            options={
                "db_table": "station_terminals",
                "default_related_name": "terminals",
            },
        ),
        migrations.CreateModel(
            name="OrbitDistance",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                (
                    "uex_id",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="UEX id"),
                ),
                (
                    "orbit_origin",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="distances_out",
                        to="catalog.orbit",
                        verbose_name="from",
                    ),
                ),
                (
                    "orbit_destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="distances_in",
                        to="catalog.orbit",
                        verbose_name="to",
                    ),
                ),
                (
                    "distance_gm",
                    models.DecimalField(
                        decimal_places=4, max_digits=11, verbose_name="distance (Gm)"
                    ),
                ),
                ("game_version", models.CharField(blank=True, max_length=50, null=True)),
            ],
            options={
                "db_table": "station_orbit_distances",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("orbit_origin", "orbit_destination"),
                        name="one_distance_per_orbit_pair",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="TerminalDistance",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "terminal_id",
                        "orbit_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "terminal",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="distances",
                        to="catalog.terminal",
                    ),
                ),
                (
                    "orbit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="terminal_distances",
                        to="catalog.orbit",
                    ),
                ),
                (
                    "distance_km",
                    models.DecimalField(
                        decimal_places=2, max_digits=15, verbose_name="distance (km)"
                    ),
                ),
            ],
            options={
                "db_table": "station_terminal_distances",
            },
        ),
        migrations.CreateModel(
            name="Commodity",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                ("is_available", models.BooleanField(default=False, verbose_name="used on UEX")),
                ("is_available_live", models.BooleanField(default=False, verbose_name="live")),
                ("is_visible", models.BooleanField(default=False, verbose_name="shown on UEX")),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="catalog.commodity",
                    ),
                ),
                (
                    "parent_uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="parent's UEX id"
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=50, null=True)),
                ("kind", models.CharField(blank=True, max_length=100, null=True)),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.category",
                    ),
                ),
                (
                    "manufacturer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.company",
                    ),
                ),
                (
                    "buy_price_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=12,
                        null=True,
                        verbose_name="average buy price",
                    ),
                ),
                (
                    "sell_price_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=12,
                        null=True,
                        verbose_name="average sell price",
                    ),
                ),
                (
                    "weight_scu",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="weight per SCU",
                    ),
                ),
                ("wiki", models.TextField(blank=True, null=True)),
                (
                    "item_uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="item's UEX id"
                    ),
                ),
                (
                    "ids_star_systems",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="star systems' UEX ids",
                    ),
                ),
                (
                    "ids_orbits",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="orbits' UEX ids",
                    ),
                ),
                (
                    "ids_planets",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="planets' UEX ids",
                    ),
                ),
                (
                    "ids_moons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="moons' UEX ids",
                    ),
                ),
                (
                    "ids_poi",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="points of interest's UEX ids",
                    ),
                ),
                ("is_raw", models.BooleanField(default=False, verbose_name="raw")),
                ("is_refined", models.BooleanField(default=False, verbose_name="refined")),
                ("is_refinable", models.BooleanField(default=False, verbose_name="refinable")),
                ("is_pure", models.BooleanField(default=False, verbose_name="pure")),
                ("is_mineral", models.BooleanField(default=False, verbose_name="mineral")),
                ("is_minable", models.BooleanField(default=False, verbose_name="minable")),
                ("is_harvestable", models.BooleanField(default=False, verbose_name="harvestable")),
                ("is_buyable", models.BooleanField(default=False, verbose_name="buyable")),
                ("is_sellable", models.BooleanField(default=False, verbose_name="sellable")),
                ("is_temporary", models.BooleanField(default=False, verbose_name="temporary")),
                ("is_illegal", models.BooleanField(default=False, verbose_name="illegal")),
                ("is_inert", models.BooleanField(default=False, verbose_name="inert")),
                ("is_explosive", models.BooleanField(default=False, verbose_name="explosive")),
                ("is_fuel", models.BooleanField(default=False, verbose_name="fuel")),
                ("is_buggy", models.BooleanField(default=False, verbose_name="buggy")),
                (
                    "is_volatile_qt",
                    models.BooleanField(default=False, verbose_name="volatile in quantum travel"),
                ),
                (
                    "is_volatile_time",
                    models.BooleanField(default=False, verbose_name="volatile over time"),
                ),
            ],
            options={
                "verbose_name_plural": "commodities",
                "db_table": "station_commodities",
                "default_related_name": "commodities",
            },
        ),
        migrations.CreateModel(
            name="Vehicle",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="catalog.vehicle",
                    ),
                ),
                (
                    "parent_uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="parent's UEX id"
                    ),
                ),
                (
                    "name_full",
                    models.CharField(
                        blank=True, max_length=255, null=True, verbose_name="full name"
                    ),
                ),
                ("slug", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "uuid",
                    models.CharField(
                        blank=True, max_length=50, null=True, verbose_name="game UUID"
                    ),
                ),
                (
                    "company",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.company",
                    ),
                ),
                (
                    "scu",
                    models.DecimalField(
                        decimal_places=4, default=0, max_digits=18, verbose_name="hold (SCU)"
                    ),
                ),
                (
                    "container_sizes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="box sizes",
                    ),
                ),
                (
                    "pad_type",
                    models.CharField(blank=True, max_length=10, null=True, verbose_name="pad size"),
                ),
                ("crew", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "mass",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=18, null=True),
                ),
                (
                    "width",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=18, null=True),
                ),
                (
                    "height",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=18, null=True),
                ),
                (
                    "length",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=18, null=True),
                ),
                (
                    "fuel_quantum",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="quantum fuel",
                    ),
                ),
                (
                    "fuel_hydrogen",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="hydrogen fuel",
                    ),
                ),
                (
                    "ids_vehicles_loaners",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="loaners' UEX ids",
                    ),
                ),
                ("url_store", models.TextField(blank=True, null=True, verbose_name="store page")),
                ("url_brochure", models.TextField(blank=True, null=True, verbose_name="brochure")),
                ("url_hotsite", models.TextField(blank=True, null=True, verbose_name="site")),
                ("url_video", models.TextField(blank=True, null=True, verbose_name="video")),
                ("game_version", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "is_loading_dock",
                    models.BooleanField(default=False, verbose_name="needs a loading dock"),
                ),
                ("is_emp", models.BooleanField(default=False, verbose_name="EMP")),
                ("is_qed", models.BooleanField(default=False, verbose_name="QED")),
                ("is_addon", models.BooleanField(default=False, verbose_name="addon")),
                ("is_boarding", models.BooleanField(default=False, verbose_name="boarding")),
                ("is_bomber", models.BooleanField(default=False, verbose_name="bomber")),
                ("is_cargo", models.BooleanField(default=False, verbose_name="cargo")),
                ("is_carrier", models.BooleanField(default=False, verbose_name="carrier")),
                ("is_civilian", models.BooleanField(default=False, verbose_name="civilian")),
                ("is_concept", models.BooleanField(default=False, verbose_name="concept")),
                (
                    "is_construction",
                    models.BooleanField(default=False, verbose_name="construction"),
                ),
                ("is_datarunner", models.BooleanField(default=False, verbose_name="datarunner")),
                ("is_docking", models.BooleanField(default=False, verbose_name="docking")),
                ("is_exploration", models.BooleanField(default=False, verbose_name="exploration")),
                (
                    "is_ground_vehicle",
                    models.BooleanField(default=False, verbose_name="ground vehicle"),
                ),
                ("is_hangar", models.BooleanField(default=False, verbose_name="hangar")),
                ("is_industrial", models.BooleanField(default=False, verbose_name="industrial")),
                (
                    "is_interdiction",
                    models.BooleanField(default=False, verbose_name="interdiction"),
                ),
                ("is_medical", models.BooleanField(default=False, verbose_name="medical")),
                ("is_military", models.BooleanField(default=False, verbose_name="military")),
                ("is_mining", models.BooleanField(default=False, verbose_name="mining")),
                ("is_passenger", models.BooleanField(default=False, verbose_name="passenger")),
                (
                    "is_quantum_capable",
                    models.BooleanField(default=False, verbose_name="quantum capable"),
                ),
                ("is_racing", models.BooleanField(default=False, verbose_name="racing")),
                ("is_refinery", models.BooleanField(default=False, verbose_name="refinery")),
                ("is_refuel", models.BooleanField(default=False, verbose_name="refuel")),
                ("is_repair", models.BooleanField(default=False, verbose_name="repair")),
                ("is_research", models.BooleanField(default=False, verbose_name="research")),
                ("is_salvage", models.BooleanField(default=False, verbose_name="salvage")),
                ("is_scanning", models.BooleanField(default=False, verbose_name="scanning")),
                ("is_science", models.BooleanField(default=False, verbose_name="science")),
                (
                    "is_showdown_winner",
                    models.BooleanField(default=False, verbose_name="showdown winner"),
                ),
                ("is_spaceship", models.BooleanField(default=False, verbose_name="spaceship")),
                ("is_starter", models.BooleanField(default=False, verbose_name="starter")),
                ("is_stealth", models.BooleanField(default=False, verbose_name="stealth")),
                (
                    "is_tractor_beam",
                    models.BooleanField(default=False, verbose_name="tractor beam"),
                ),
            ],
            options={
                "db_table": "station_vehicles",
                "default_related_name": "vehicles",
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "date_modified",
                    models.DateTimeField(blank=True, null=True, verbose_name="modified at UEX"),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                ("name", models.CharField(max_length=255)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="catalog.item",
                    ),
                ),
                (
                    "parent_uex_id",
                    models.PositiveIntegerField(
                        blank=True, null=True, verbose_name="parent's UEX id"
                    ),
                ),
                ("slug", models.CharField(blank=True, max_length=255, null=True)),
                (
                    "uuid",
                    models.CharField(
                        blank=True, max_length=50, null=True, verbose_name="game UUID"
                    ),
                ),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.category",
                    ),
                ),
                (
                    "company",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.company",
                    ),
                ),
                (
                    "vehicle",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.vehicle",
                    ),
                ),
                ("size", models.CharField(blank=True, max_length=50, null=True)),
                ("color", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "color2",
                    models.CharField(
                        blank=True, max_length=50, null=True, verbose_name="second color"
                    ),
                ),
                ("quality", models.PositiveIntegerField(blank=True, null=True)),
                ("url_store", models.TextField(blank=True, null=True, verbose_name="store page")),
                ("wiki", models.TextField(blank=True, null=True)),
                ("game_version", models.CharField(blank=True, max_length=50, null=True)),
                (
                    "is_exclusive_pledge",
                    models.BooleanField(default=False, verbose_name="pledge only"),
                ),
                (
                    "is_exclusive_subscriber",
                    models.BooleanField(default=False, verbose_name="subscribers only"),
                ),
                (
                    "is_exclusive_concierge",
                    models.BooleanField(default=False, verbose_name="concierge only"),
                ),
                ("is_commodity", models.BooleanField(default=False, verbose_name="commodity")),
                ("is_harvestable", models.BooleanField(default=False, verbose_name="harvestable")),
            ],
            options={
                "db_table": "station_items",
                "default_related_name": "items",
            },
        ),
        migrations.CreateModel(
            name="CommodityPrice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                (
                    "terminal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.terminal"
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "reported_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="reported"),
                ),
                (
                    "commodity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.commodity"
                    ),
                ),
                (
                    "price_buy",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="buy price",
                    ),
                ),
                (
                    "price_buy_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="average buy price",
                    ),
                ),
                (
                    "price_sell",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="sell price",
                    ),
                ),
                (
                    "scu_buy",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="stock on offer (SCU)",
                    ),
                ),
                (
                    "scu_sell",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="estimated capacity (SCU)",
                    ),
                ),
                (
                    "scu_sell_stock",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="stock already held (SCU)",
                    ),
                ),
                (
                    "status_buy",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="stock level"),
                ),
                (
                    "status_sell",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="fill level"),
                ),
                (
                    "price_sell_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="average sell price",
                    ),
                ),
                (
                    "scu_buy_avg",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="average stock on offer (SCU)",
                    ),
                ),
                (
                    "scu_sell_avg",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="average capacity (SCU)",
                    ),
                ),
                (
                    "scu_sell_stock_avg",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="average stock held (SCU)",
                    ),
                ),
                (
                    "container_sizes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="box sizes",
                    ),
                ),
                ("quality", models.PositiveIntegerField(blank=True, null=True)),
            ],
            options={
                "db_table": "station_commodity_prices",
                "default_related_name": "prices",
            },
        ),
        migrations.CreateModel(
            name="RawCommodityPrice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                (
                    "terminal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.terminal"
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "reported_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="reported"),
                ),
                (
                    "commodity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.commodity"
                    ),
                ),
                (
                    "price_buy",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="buy price",
                    ),
                ),
                (
                    "price_buy_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="average buy price",
                    ),
                ),
                (
                    "price_sell",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="sell price",
                    ),
                ),
                (
                    "price_sell_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="average sell price",
                    ),
                ),
            ],
            options={
                "verbose_name": "raw ore price",
                "db_table": "station_commodity_raw_prices",
                "default_related_name": "raw_prices",
            },
        ),
        migrations.CreateModel(
            name="FuelPrice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                (
                    "terminal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.terminal"
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "reported_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="reported"),
                ),
                (
                    "commodity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.commodity"
                    ),
                ),
                (
                    "price_buy",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="buy price",
                    ),
                ),
                (
                    "price_buy_avg",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="average buy price",
                    ),
                ),
            ],
            options={
                "db_table": "station_fuel_prices",
                "default_related_name": "fuel_prices",
            },
        ),
        migrations.CreateModel(
            name="ItemPrice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                (
                    "terminal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.terminal"
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "reported_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="reported"),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.item"
                    ),
                ),
                (
                    "price_buy",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="buy price",
                    ),
                ),
                (
                    "price_sell",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="sell price",
                    ),
                ),
            ],
            options={
                "db_table": "station_item_prices",
                "default_related_name": "item_prices",
                "indexes": [
                    models.Index(fields=["updated_at", "uex_id"], name="item_prices_by_change")
                ],
            },
        ),
        migrations.CreateModel(
            name="VehiclePurchasePrice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                (
                    "terminal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.terminal"
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "reported_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="reported"),
                ),
                (
                    "vehicle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.vehicle"
                    ),
                ),
                (
                    "price_buy",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="buy price",
                    ),
                ),
            ],
            options={
                "db_table": "station_vehicle_purchase_prices",
                "default_related_name": "purchase_prices",
            },
        ),
        migrations.CreateModel(
            name="VehicleRentalPrice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        auto_now=True, help_text="When a sync last changed this row in Station."
                    ),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        blank=True, help_text="When UEX stopped listing this row.", null=True
                    ),
                ),
                ("uex_id", models.PositiveIntegerField(unique=True, verbose_name="UEX id")),
                (
                    "terminal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.terminal"
                    ),
                ),
                (
                    "date_added",
                    models.DateTimeField(blank=True, null=True, verbose_name="added to UEX"),
                ),
                (
                    "reported_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="reported"),
                ),
                (
                    "vehicle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="catalog.vehicle"
                    ),
                ),
                (
                    "price_rent",
                    models.DecimalField(
                        blank=True, decimal_places=4, max_digits=18, null=True, verbose_name="rent"
                    ),
                ),
            ],
            options={
                "db_table": "station_vehicle_rental_prices",
                "default_related_name": "rental_prices",
            },
        ),
        migrations.CreateModel(
            name="CommodityPriceHistory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "price_sell",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="sell price",
                    ),
                ),
                (
                    "scu_buy",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="stock on offer (SCU)",
                    ),
                ),
                (
                    "scu_sell",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="estimated capacity (SCU)",
                    ),
                ),
                (
                    "scu_sell_stock",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=20,
                        verbose_name="stock already held (SCU)",
                    ),
                ),
                (
                    "status_buy",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="stock level"),
                ),
                (
                    "status_sell",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="fill level"),
                ),
                (
                    "commodity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.commodity",
                    ),
                ),
                (
                    "terminal",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalog.terminal",
                    ),
                ),
                (
                    "price_buy",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=18,
                        null=True,
                        verbose_name="buy price",
                    ),
                ),
                (
                    "reported_at",
                    models.DateTimeField(
                        help_text="When it was reported to UEX or, failing that, first seen here.",
                        verbose_name="reported",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "commodity price history",
                "db_table": "station_commodity_price_history",
                "default_related_name": "price_history",
                "indexes": [
                    models.Index(fields=["terminal", "commodity", "id"], name="history_of_pair"),
                    models.Index(fields=["commodity", "reported_at"], name="history_of_commodity"),
                ],
            },
        ),
        parent_key("station_commodities"),
        parent_key("station_vehicles"),
        parent_key("station_items"),
    ]
