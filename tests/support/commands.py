"""Running a command in the test's own process."""

from io import StringIO

from django.core.management import call_command


def printed(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()
