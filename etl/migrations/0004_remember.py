from django.db import migrations

# Each step's latest success ran with the mappings that are there now, so deleting one can undo it.
REMEMBER_MAPPINGS = """
UPDATE station_etl_run_state state SET memory = jsonb_build_object('mapped', mapped.pairs)
FROM (
    SELECT step_name, jsonb_agg(jsonb_build_array(uex_id, key)) AS pairs
    FROM station_etl_mappings GROUP BY step_name
) mapped
WHERE state.id = (
    SELECT max(id) FROM station_etl_run_state
    WHERE step_name = mapped.step_name AND status = 'completed'
)
"""
# Retirements that are being held keep their clocks, and count as shown.
HOLD_ABSENCES = """
INSERT INTO station_etl_holds (step_name, reason, message, row_ids, since, last_seen_at)
SELECT step_name, 'many',
       'Over a fifth of the table is missing, so the retirement of ' || count(*) || ' stored rows is held.',
       jsonb_agg(row_id), min(since), max(since)
FROM station_etl_absences GROUP BY step_name
"""


class Migration(migrations.Migration):
    dependencies = [("etl", "0003_holds")]

    operations = [migrations.RunSQL([REMEMBER_MAPPINGS, HOLD_ABSENCES], migrations.RunSQL.noop)]
