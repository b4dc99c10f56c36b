"""A command for a question, which takes its arguments from the question's fields."""

import json
import re
from collections.abc import Iterable
from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import ProgrammingError
from pydantic_core import to_json

from catalog.models import Orbit, Terminal
from planner.fields import CargoField
from planner.question import Question
from planner.reservations import claim_line
from toolkit.console import BAD_USAGE, printable

WHOLE_LINE = re.compile(r"\d.*[a-z]{2}|[a-z]{2}.*\d", re.I)  # A good with its quantity.


class QuestionCommand(BaseCommand):
    requires_system_checks = []
    question: ClassVar[type[Question]]

    def spelling(self, name: str) -> str:
        return name.upper() if name in self.question.positional else f"--{name.replace('_', '-')}"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.description = self.question.purpose
        for bound in self.question():
            name, field = bound.html_name, bound.field
            default = f" The default is {field.initial}." if field.initial else ""
            about = f"{field.help_text}{default}"
            if isinstance(field, CargoField):
                many: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "GOOD=SCU"}
                typed = name if name in self.question.positional else self.spelling(name)
                parser.add_argument(typed, help=about, **many)
            elif name in self.question.positional:
                several = "+" if getattr(field, "takes_several", False) else None
                parser.add_argument(name, nargs=several, metavar=self.spelling(name), help=about)
            elif isinstance(field, forms.BooleanField):
                parser.add_argument(self.spelling(name), action="store_true", help=about)
            else:
                action = "append" if getattr(field, "takes_several", False) else "store"
                parser.add_argument(self.spelling(name), action=action, help=about)
        parser.add_argument("--json", action="store_true", help="Print only the answer, as JSON.")

    def handle(self, **given: Any) -> None:
        try:
            form = self.read(given)
        except CommandError as error:
            if given["json"]:
                self.stdout.write(json.dumps({"detail": str(error)}))
            raise CommandError(text_of(str(error).split("\n")), returncode=BAD_USAGE) from None
        answer = form.answer()
        status = answer["market_status"]
        if given["json"]:
            self.stdout.write(to_json(answer).decode())
        else:
            lines = [*form.lines(answer), answer["note"] or ""]
            if claimed := answer.get("claimed"):
                lines += ["Planned around other members' flights:", *map(claim_line, claimed)]
            self.stdout.write(text_of([*lines, status.summary, *status.warnings]))

    def read(self, given: dict[str, Any]) -> Question:
        if is_catalog_empty():
            sync = f"{settings.STATION_COMMAND} sync_uex"
            raise CommandError(f"The catalog is empty. Run `{sync}`, or `{sync} --sample`.")
        typed = {each.html_name: given[each.html_name] for each in self.question()}
        for name, words in typed.items():
            # Unquoted, "120 RMC and 300 CMAT" arrives as five arguments that are not five goods.
            is_cargo = isinstance(self.question.base_fields.get(name), CargoField)
            if is_cargo and words and not all(map(WHOLE_LINE.search, words)):
                typed[name] = " ".join(words)
        form = self.question.asked(typed)
        form.spelling = self.spelling
        if not form.is_valid():
            faults = (f"{self.spelling(name)}: {message}" for name, message in form.faults())
            raise CommandError("\n".join(faults))
        return form


def is_catalog_empty() -> bool:
    try:
        return not (Terminal.objects.exists() or Orbit.objects.exists())
    except ProgrammingError:  # It has no tables until its first sync.
        return True


def text_of(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines)).rstrip()
