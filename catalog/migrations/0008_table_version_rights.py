from django.db import migrations

# The trigger writes as its owner, so a role needs no right but the one to the table that it
# changes. It finds its table in its own schema, whatever the caller's search path is.
AS_OWNER = """
DO $$ BEGIN
    EXECUTE format(
        'ALTER FUNCTION station_note_write SECURITY DEFINER SET search_path = %s, pg_temp',
        (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = 'station_table_versions'::regclass)
    );
END $$
"""
AS_CALLER = "ALTER FUNCTION station_note_write SECURITY INVOKER RESET search_path"
# Permissions are no longer cached.
UNWATCH = """
DROP TRIGGER IF EXISTS note_write ON auth_permission;
DROP TRIGGER IF EXISTS note_write ON auth_group_permissions;
DROP TRIGGER IF EXISTS note_write ON auth_user_groups;
DROP TRIGGER IF EXISTS note_write ON auth_user_user_permissions
"""


class Migration(migrations.Migration):
    dependencies = [("catalog", "0007_repricing")]
    operations = [migrations.RunSQL([AS_OWNER, UNWATCH], [AS_CALLER])]
