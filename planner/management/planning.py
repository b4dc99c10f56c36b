"""What the planners' commands share. Each takes its arguments from its form."""

import json
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import ProgrammingError

from catalog.models import Orbit, Terminal
from planner.fields import NamesField
from planner.forms import Question
from toolkit.console import BAD_USAGE, printable


class PlanningCommand(BaseCommand):
    requires_system_checks = []
    form: ClassVar[type[Question]]
    lines_of: ClassVar[Callable[[Any], Iterable[str]]]
    positional: ClassVar[tuple[str, ...]] = ()

    def spelling(self, name: str) -> str:
        return name.upper() if name in self.positional else f"--{name.replace('_', '-')}"

    def add_arguments(self, parser: CommandParser) -> None:
        for bound in self.form():
            name, field = bound.html_name, bound.field
            about = f"{field.help_text}{f' (default: {field.initial})' if field.initial else ''}"
            if name in self.positional:
                parser.add_argument(name, metavar=self.spelling(name), help=about)
            elif isinstance(field, forms.BooleanField):
                parser.add_argument(self.spelling(name), action="store_true", help=about)
            else:
                action = "append" if isinstance(field, NamesField) else "store"
                parser.add_argument(self.spelling(name), action=action, help=about)
        parser.add_argument("--json", action="store_true", help="print the answer as JSON only")

    def handle(self, **given: Any) -> None:
        try:
            answer = self.ask(given)
        except CommandError as error:
            if given["json"]:
                self.stdout.write(json.dumps({"detail": str(error)}))
            raise CommandError(text_of(str(error).split("\n")), returncode=BAD_USAGE) from None
        if given["json"]:
            self.stdout.write(json.dumps(answer, cls=DjangoJSONEncoder))
        else:
            self.stdout.write(text_of([*type(self).lines_of(answer), answer["note"] or ""]))

    def ask(self, given: dict[str, Any]) -> Any:
        if is_catalog_empty():
            sync = f"{settings.STATION_COMMAND} sync_uex"
            raise CommandError(f"The catalog is empty. Run `{sync}`, or `{sync} --sample`.")
        form = self.form.asked(given)
        if not form.is_valid():
            faults = (f"{self.spelling(name)}: {message}" for name, message in form.faults())
            raise CommandError("\n".join(faults))
        return form.answer()


def is_catalog_empty() -> bool:
    try:
        return not (Terminal.objects.exists() or Orbit.objects.exists())
    except ProgrammingError:  # It has no tables until its first sync.
        return True


def text_of(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines)).rstrip()
