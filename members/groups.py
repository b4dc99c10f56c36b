"""The groups that Station ships, and what each may do."""

from itertools import count

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import Q

from members.models import ShippedGroup
from members.models.accounts import MEMBER_PERMISSIONS, MEMBERS

# These go by app, so a new table needs no line here. No role covers Django's users and groups.
SYNC_PERMISSIONS = Q(content_type__app_label__in=["etl", "django_q"])
CATALOG_PERMISSIONS = Q(content_type__app_label="catalog")
ACCOUNT_PERMISSIONS = Q(content_type__app_label__in=["members", "axes"])
VIEWER_PERMISSIONS = (SYNC_PERMISSIONS | CATALOG_PERMISSIONS) & Q(codename__startswith="view_")
ROLES = {
    MEMBERS: MEMBER_PERMISSIONS,
    "Viewers": VIEWER_PERMISSIONS,
    "Operators": VIEWER_PERMISSIONS | SYNC_PERMISSIONS | ACCOUNT_PERMISSIONS,
}


@transaction.atomic
def update_groups() -> None:
    """Give Station's own groups exactly the permissions of their roles, for today's tables."""
    for app in apps.get_app_configs():
        create_permissions(app, verbosity=0)
    for role, permissions in ROLES.items():
        group = Group.objects.filter(shipped__role=role).first()
        if group is None:
            group = Group.objects.create(name=free_name(role))
            ShippedGroup.objects.create(role=role, group=group)
        group.permissions.set(Permission.objects.filter(permissions))


def free_name(role: str) -> str:
    """Return an unused name for the role's group, since someone's own may have the usual one."""
    taken = set(Group.objects.values_list("name", flat=True))
    name, numbers = role, count(2)
    if name in taken:
        name = f"{role} (Station)"
    while name in taken:
        name = f"{role} (Station {next(numbers)})"
    return name
