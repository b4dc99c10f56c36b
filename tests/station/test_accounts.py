"""Never being locked out, and the groups that Station ships."""

import re
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test import Client

from members.groups import update_groups
from station.admin.access import LAST_ADMINISTRATOR
from tests.members.rows import account, signed_in
from tests.support.processes import wait_until
from tests.support.server import serving
from toolkit.pages.display import list_url

USERS = "/admin/auth/user/"
FLAGS = {"is_active": True, "is_staff": True, "is_superuser": True}


def untick(flag):
    def post(client, user):
        form = {"username": user.username, "date_joined_0": "2025-01-01", "date_joined_1": "10:00"}
        ticked = {name: "on" for name in FLAGS if name != flag}
        return client.post(f"{USERS}{user.pk}/change/", form | ticked)

    return post


def delete(client, user):
    return client.post(f"{USERS}{user.pk}/delete/", {"post": "yes"})


def delete_selected(client, *users):
    ids = [user.pk for user in users]
    return client.post(USERS, {"action": "delete_selected", "_selected_action": ids, "post": "yes"})


def turn_off_password(client, user):
    form = {"usable_password": "false", "unset-password": "1"}
    return client.post(f"{USERS}{user.pk}/password/", form)


def can_administer(user):
    found = User.objects.filter(pk=user.pk, **FLAGS).first()
    return bool(found and found.has_usable_password())


@pytest.mark.parametrize(
    "lock_out", [*map(untick, FLAGS), delete, delete_selected, turn_off_password]
)
def test_an_administrator_can_go_only_if_another_can_log_in(admin_client, admin_user, lock_out):
    User.objects.create_superuser("no password")
    for flag in FLAGS:
        User.objects.create_user(f"not {flag}", password="x", **FLAGS | {flag: False})
    assert LAST_ADMINISTRATOR in lock_out(admin_client, admin_user).text
    assert can_administer(admin_user)

    User.objects.create_superuser("second", password="x")
    lock_out(admin_client, admin_user)
    assert not can_administer(admin_user)


def test_all_administrators_cannot_be_deleted_together(admin_client, admin_user):
    second = User.objects.create_superuser("second", password="x")
    assert LAST_ADMINISTRATOR in delete_selected(admin_client, admin_user, second).text
    assert User.objects.count() == 2


def test_the_last_administrator_is_told_before_confirming(
    transactional_db, admin_client, admin_user
):
    assert LAST_ADMINISTRATOR in admin_client.get(f"{USERS}{admin_user.pk}/delete/").text


def test_two_administrators_cannot_remove_each_other_at_once(
    transactional_db, admin_client, admin_user
):
    second = User.objects.create_superuser("second", password="x")

    def remove_second():
        try:
            return delete(admin_client, second)
        finally:
            connection.close()

    with ThreadPoolExecutor() as elsewhere:
        with transaction.atomic(), connection.cursor() as cursor:
            User.objects.filter(pk=admin_user.pk).update(is_staff=False)
            removal = elsewhere.submit(remove_second)
            waiting = "SELECT FROM pg_locks WHERE NOT granted"
            wait_until(lambda: removal.done() or cursor.execute(waiting).rowcount)
        assert LAST_ADMINISTRATOR in removal.result().text
    assert can_administer(second)


@pytest.mark.parametrize("password", ["kept", None])
def test_the_command_line_is_the_way_back(db, client, password):
    User.objects.create_user("owner", password=password, is_active=False)
    call_command("make_admin", "owner", stdout=(said := StringIO()))
    password = password or re.search(r"with password (\S+)", said.getvalue())[1]
    assert client.post("/admin/login/", {"username": "owner", "password": password}).url
    assert client.get(USERS).status_code == 200
    with pytest.raises(CommandError, match="createsuperuser"):
        call_command("make_admin", "onwer")


def codenames(name):
    return set(Group.objects.get(name=name).permissions.values_list("codename", flat=True))


@pytest.mark.parametrize(("group", "may_operate"), [("Viewers", False), ("Operators", True)])
def test_the_groups_see_every_table_but_the_accounts(sample, group, may_operate):
    client = signed_in(account("someone", group))
    assert client.get("/admin/").status_code == 200
    for model, table in admin.site._registry.items():
        if model._meta.app_label in ("auth", "catalog", "etl", "django_q"):
            expected = 403 if table.menu == "Access" else 200
            assert client.get(list_url(model)).status_code == expected, model
    assert not Permission.objects.filter(group__name=group, content_type__app_label="auth")
    assert client.post("/admin/sync/").status_code == (302 if may_operate else 403)
    assert client.get("/admin/etl/mapping/add/").status_code == (200 if may_operate else 403)
    assert any(not name.startswith("view_") for name in codenames(group)) == may_operate


@pytest.mark.parametrize("start", ["migrate", "serve"])
def test_the_groups_are_put_right_with_no_migration_pending(transactional_db, start):
    right = codenames("Viewers")
    Permission.objects.filter(codename="view_terminal").delete()  # As if the table were new.
    Group.objects.get(name="Viewers").permissions.add(Permission.objects.get(codename="add_user"))
    if start == "migrate":
        call_command("migrate", verbosity=0)
    else:
        with serving("--no-worker", STATION_WEB_PROCESSES=1):
            pass
    assert codenames("Viewers") == right


def test_a_group_that_had_the_name_first_is_left_as_it_is(db, admin_user):
    Group.objects.all().delete()
    own = Group.objects.create(name="Operators")
    own.permissions.add(Permission.objects.get(codename="change_user"))
    admin_user.groups.add(own)
    for _ in range(2):
        update_groups()
    assert (codenames("Operators"), admin_user.groups.get()) == ({"change_user"}, own)
    assert "add_run" in codenames("Operators (Station)")
    assert Group.objects.count() == 4


def test_only_the_shipped_groups_are_read_only(admin_client):
    for group, code in ((Group.objects.first(), 403), (Group.objects.create(name="Mine"), 302)):
        page = f"/admin/auth/group/{group.pk}"
        assert admin_client.post(f"{page}/change/", {"name": "Other"}).status_code == code
        assert admin_client.post(f"{page}/delete/", {"post": "yes"}).status_code == code


def test_a_stale_form_says_what_happened_and_what_to_do(db):
    response = Client(enforce_csrf_checks=True).post("/admin/login/", {"username": "admin"})
    assert response.status_code == 403
    assert "This form has expired" in response.text
    assert "CSRF" not in response.text
