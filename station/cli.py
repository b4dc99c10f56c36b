"""The entry point of `manage.py` and of the installed `station` command."""

import gc
import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
    # Imports and syncs allocate in bulk and make few cycles; at the default threshold the
    # collector spends much of the run walking objects that are still in use.
    gc.set_threshold(200_000)

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError, OperationalError

    try:
        settings.INSTALLED_APPS  # noqa: B018  Django would put off, and blur, a settings error.
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database is not available: {error}")
    except DatabaseError as error:
        from etl.schema import missing_grant

        if advice := missing_grant(error):
            sys.exit(advice)
        raise
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # Spares the interpreter a last collection on its way out.
