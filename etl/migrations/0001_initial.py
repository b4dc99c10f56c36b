import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models




class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalog', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('status', models.CharField(choices=[('running', 'Running'), ('completed', 'Completed'), ('failed', 'Failed'), ('interrupted', 'Interrupted')], default='running', max_length=20)),
                ('source', models.CharField(choices=[('api', 'UEX'), ('folder', 'Folder'), ('sample', 'Sample')], max_length=20)),
                ('dry_run', models.BooleanField(default=False)),
                ('started_by', models.CharField(max_length=255)),
                ('started_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('completed_at', models.DateTimeField(blank=True, null=True)),
                ('recent_requests', models.JSONField(default=dict, editable=False)),
            ],
            options={
                'db_table': 'station_etl_runs',
            },
        ),
        migrations.CreateModel(
            name='RunState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='etl.run')),
                ('step_name', models.CharField(max_length=100, verbose_name='step')),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('running', 'Running'), ('completed', 'Completed'), ('skipped', 'Still fresh'), ('missing', 'No file'), ('failed', 'Failed'), ('blocked', 'Blocked'), ('interrupted', 'Interrupted')], default='pending', max_length=20)),
                ('detail', models.TextField(blank=True, help_text='Why the step did not complete.')),
                ('started_at', models.DateTimeField(blank=True, null=True)),
                ('completed_at', models.DateTimeField(blank=True, null=True)),
                ('seconds', models.FloatField(default=0)),
                ('created', models.PositiveIntegerField(default=0)),
                ('updated', models.PositiveIntegerField(default=0)),
                ('unchanged', models.PositiveIntegerField(default=0)),
                ('retired', models.PositiveIntegerField(default=0)),
                ('skipped', models.PositiveIntegerField(default=0)),
                ('warnings', models.PositiveIntegerField(default=0)),
                ('rows', models.PositiveIntegerField(default=0, help_text='Current rows after the step.')),
                ('known_keys', models.JSONField(default=list, editable=False)),
                ('basis', models.CharField(editable=False, max_length=32)),
            ],
            options={
                'verbose_name': 'run step',
                'db_table': 'station_etl_run_state',
                'indexes': [models.Index(fields=['step_name', '-id'], name='latest_of_step'), models.Index(condition=models.Q(('status', 'completed')), fields=['step_name', '-id'], name='latest_success_of_step')],
                'constraints': [models.UniqueConstraint(fields=('run', 'step_name'), name='step_once_a_run')],
            },
        ),
        migrations.CreateModel(
            name='DataWarning',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='warnings', to='etl.run', verbose_name='latest run')),
                ('step_name', models.CharField(max_length=100, verbose_name='step')),
                ('record', models.CharField(blank=True, editable=False, max_length=50)),
                ('uex_id', models.PositiveIntegerField(blank=True, null=True, verbose_name='UEX id')),
                ('code', models.CharField(choices=[('bad_value', 'Bad Value'), ('missing_value', 'Missing Value'), ('duplicate_record', 'Duplicate Record'), ('unknown_reference', 'Unknown Reference'), ('no_orbit', 'No Orbit'), ('no_parent', 'No Parent'), ('parent_cycle', 'Parent Cycle'), ('retirement_held', 'Retirement Held'), ('shape_changed', 'Shape Changed'), ('mapping_unused', 'Mapping Unused')], max_length=50, verbose_name='cause')),
                ('key', models.CharField(blank=True, help_text='The key of the record at fault.', max_length=100)),
                ('value', models.TextField(blank=True, help_text='What UEX sent for that key.')),
                ('severity', models.CharField(choices=[('error', 'Error'), ('warn', 'Warn'), ('info', 'Info')], max_length=10)),
                ('outcome', models.CharField(choices=[('kept', 'Kept'), ('skipped', 'Skipped')], max_length=10)),
                ('message', models.TextField()),
                ('raw_payload', models.JSONField(blank=True, null=True)),
                ('first_seen_at', models.DateTimeField(verbose_name='first seen')),
                ('last_seen_at', models.DateTimeField(verbose_name='last seen')),
                ('resolved_at', models.DateTimeField(blank=True, null=True, verbose_name='resolved')),
                ('acknowledged_at', models.DateTimeField(blank=True, help_text='Cleared when the cause changes.', null=True, verbose_name='acknowledged')),
            ],
            options={
                'verbose_name': 'warning',
                'db_table': 'station_etl_warnings',
                'constraints': [models.UniqueConstraint(fields=('step_name', 'record', 'code', 'key'), name='one_warning_per_cause')],
            },
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='etl.run')),
                ('step_name', models.CharField(max_length=100, verbose_name='step')),
                ('row_id', models.UUIDField(db_index=True)),
                ('uex_id', models.PositiveIntegerField(blank=True, null=True, verbose_name='UEX id')),
                ('name', models.TextField()),
                ('action', models.CharField(choices=[('created', 'Created'), ('updated', 'Updated'), ('retired', 'Retired'), ('restored', 'Restored')], max_length=10)),
                ('old_values', models.JSONField(default=dict)),
                ('new_values', models.JSONField(default=dict)),
                ('changed_at', models.DateTimeField(verbose_name='changed')),
            ],
            options={
                'db_table': 'station_etl_changes',
            },
        ),
        migrations.CreateModel(
            name='Absence',
            fields=[
                ('row_id', models.UUIDField(primary_key=True, serialize=False)),
                ('step_name', models.CharField(max_length=100)),
                ('since', models.DateTimeField()),
            ],
            options={
                'db_table': 'station_etl_absences',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Mapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step_name', models.CharField(max_length=100, verbose_name='step')),
                ('uex_id', models.PositiveIntegerField(verbose_name='UEX id')),
                ('key', models.CharField(help_text='As UEX spells it, such as id_orbit.', max_length=100)),
                ('value', models.TextField(blank=True, help_text='Blank means none.')),
                ('note', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'db_table': 'station_etl_mappings',
                'constraints': [models.UniqueConstraint(fields=('step_name', 'uex_id', 'key'), name='one_mapping_per_key')],
            },
        ),
        migrations.CreateModel(
            name='CommodityCategoryMap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('commodity', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='category_map', to='catalog.commodity')),
                ('category', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='catalog.category')),
            ],
            options={
                'verbose_name': 'commodity category',
                'verbose_name_plural': 'commodity categories',
                'db_table': 'station_commodity_category_map',
            },
        ),
    ]
