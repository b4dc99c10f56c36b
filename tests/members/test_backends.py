import pytest
from django.contrib.auth.models import Group, Permission, User

VIEW = "catalog.view_terminal"


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda user, group: user.groups.clear(),
        lambda user, group: group.permissions.clear(),
        lambda user, group: group.delete(),
        lambda user, group: Permission.objects.filter(codename="view_terminal").delete(),
        lambda user, group: User.objects.update(is_active=False),
    ],
)
def test_a_kept_permission_goes_as_soon_as_it_is_withdrawn(db, withdraw):
    user, group = User.objects.create_user("wren"), Group.objects.create(name="Scouts")
    assert not User.objects.get().has_perm(VIEW)
    group.permissions.add(Permission.objects.get(codename="view_terminal"))
    user.groups.add(group)
    assert User.objects.get().has_perm(VIEW)
    withdraw(user, group)
    assert not User.objects.get().has_perm(VIEW)


def test_so_does_one_that_was_granted_directly(db):
    user = User.objects.create_user("wren")
    user.user_permissions.add(Permission.objects.get(codename="view_terminal"))
    assert User.objects.get().has_perm(VIEW)
    user.user_permissions.clear()
    assert not User.objects.get().has_perm(VIEW)
