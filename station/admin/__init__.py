"""The tables of Django and django-q2. Importing this registers them again in unfold's style."""

from station.admin import access, tasks

__all__ = ["access", "tasks"]
