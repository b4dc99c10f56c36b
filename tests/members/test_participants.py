"""Which accounts' claims, marks and watches count."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Group, Permission, User

from members.models import participants
from toolkit.permissions import TAKE_PART


def test_the_participants_are_those_whom_django_gives_the_permission(db):
    members = Group.objects.get(name="Members")
    take_part = Permission.objects.filter(codename="take_part")
    User.objects.create(username="stranger")
    User.objects.create(username="administrator", is_superuser=True)
    User.objects.create(username="viewer").groups.add(Group.objects.get(name="Viewers"))
    User.objects.create(username="removed", is_active=False).groups.add(members)
    User.objects.create(username="member").groups.add(members)
    User.objects.create(username="guest").user_permissions.set(take_part)
    assert sorted(user.username for user in participants()) == ["administrator", "guest", "member"]
    assert set(participants()) == set(ModelBackend().with_perm(TAKE_PART))
