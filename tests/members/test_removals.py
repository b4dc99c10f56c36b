"""What removing, demoting or restoring an account does to its sessions, links and invitations."""

import re

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from members import accounts
from members.models import SheetLink
from members.reset_links import reset_path
from tests.members.rows import PASSWORD, account, invitation, signed_in, words_of

MEMBERS, USERS = "/admin/members/member/", "/admin/auth/user/"


def join(secret, name):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(f"/join/{secret}/", form).status_code


def delete(listing):
    return lambda admin, user: admin.post(f"{listing}{user.pk}/delete/", {"post": "yes"})


def delete_ticked(listing):
    form = {"action": "delete_selected", "post": "yes"}
    return lambda admin, user: admin.post(listing, form | {"_selected_action": user.pk})


def edit(**changes):
    def send(admin, user):
        form = {"username": user.username, "date_joined_0": "2950-01-01", "date_joined_1": "0:00"}
        form |= {"is_active": "on", "groups": [group.pk for group in user.groups.all()]}
        return admin.post(f"{USERS}{user.pk}/change/", form | changes)

    return send


REMOVALS = {
    "member deleted": delete(MEMBERS),
    "ticked member deleted": delete_ticked(MEMBERS),
    "user deleted": delete(USERS),
    "ticked user deleted": delete_ticked(USERS),
    "made inactive": edit(is_active=""),
    "taken out of the group": edit(groups=[]),
}


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=list(REMOVALS))
def test_a_removed_member_cannot_use_an_invitation_that_they_know(operator, admin_client, remove):
    came_by, posted = (invitation(operator, note=note, most_uses=9) for note in ("Old", "Posted"))
    opened, unseen = (invitation(operator, note=note) for note in ("Opened", "Crow"))
    assert join(came_by, "wren") == 302
    wren = User.objects.get(username="wren")
    signed_in(wren).get(f"/join/{opened}/")

    said = words_of(admin_client.get(remove(admin_client, wren).url))
    assert [join(secret, "wren2") for secret in (came_by, posted, opened)] == [410] * 3
    assert "Station withdrew these invitations" in said
    assert "“Old”, “Posted” and “Opened”." in said
    assert "still open: “Crow”." in said
    assert join(unseen, "crow") == 302


def test_the_operator_is_told_beforehand_and_nothing_is_withdrawn_yet(operator, member):
    browser, page = signed_in(operator), f"{MEMBERS}{member.pk}/delete/"
    invitation(operator, most_uses=9, expires_at=timezone.now())
    assert "these invitations" not in browser.get(page).text
    secret = invitation(operator, note="<b>All", most_uses=9)
    assert "will withdraw these invitations" in (text := browser.get(page).text)
    assert "“&lt;b&gt;All”" in text
    assert accounts.usable_invitations(secret).exists()


def test_the_invitations_that_a_removed_operator_made_are_withdrawn(operator, admin_client):
    secret = invitation(operator)
    edit(groups=[])(admin_client, operator)
    assert join(secret, "marshal2") == 410


def test_losing_a_permission_of_ones_own_is_a_removal_too(operator, member, admin_client):
    secret, take_part = (
        invitation(operator, most_uses=9),
        Permission.objects.get(codename="take_part"),
    )
    edit(groups=[], user_permissions=take_part.pk)(admin_client, member)
    assert accounts.usable_invitations(secret).exists()
    edit()(admin_client, member)
    assert join(secret, "wren2") == 410


def test_editing_someone_who_was_removed_earlier_withdraws_nothing(operator, admin_client):
    removed = account("crow")
    edit(is_active="")(admin_client, removed)
    secret = invitation(operator, most_uses=9)
    edit(is_active="", groups=[])(admin_client, removed)
    assert accounts.usable_invitations(secret).exists()


@pytest.mark.parametrize("remove", [delete(USERS), edit(groups=[])], ids=["deleted", "demoted"])
def test_a_removed_operators_reset_links_stop_working(operator, member, admin_client, remove):
    ticked = {"action": "reset_password", "_selected_action": member.pk}
    [link] = signed_in(operator).post(MEMBERS, ticked).context["links"].values()
    browser = Client()
    form = browser.get(link).url
    remove(admin_client, operator)
    assert (Client().get(link).status_code, browser.get(form).status_code) == (410, 410)


def group(name):
    return Group.objects.get(name=name).pk


def test_an_account_in_no_group_is_told_so_and_can_sign_out(member):
    member.groups.clear()
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(member)
    for address in ("/", "/account/"):
        page = browser.get(address)
        assert page.status_code == 403
        assert "This account has no access You are signed in as wren" in words_of(page)
    action, token = re.search(r'action="(.+?)".*? value="(.+?)"', page.text).groups()
    assert browser.post(action, {"csrfmiddlewaretoken": token}).url == "/login/"
    assert browser.get("/").status_code == 302


@pytest.mark.parametrize(("role", "is_staff"), [("Members", ""), ("Viewers", "on")])
def test_a_demoted_operators_links_end_for_good(operator, member, admin_client, role, is_staff):
    own, others = invitation(operator, note="Own"), invitation(account("deputy"), most_uses=9)
    browser, link = signed_in(operator), reset_path(member, operator)
    saved = edit(groups=group(role), is_staff=is_staff)(admin_client, operator)
    assert "may no longer invite people: “Own”." in words_of(admin_client.get(saved.url))
    edit(groups=group("Operators"), is_staff="on")(admin_client, operator)
    addresses = [f"/join/{own}/", link, f"/join/{others}/", reset_path(member, operator)]
    assert [Client().get(each).status_code for each in addresses] == [410, 410, 200, 302]
    assert browser.get("/account/").status_code == 200


@pytest.mark.parametrize("change", ["change", "delete"])
def test_changing_a_group_can_demote_its_accounts(admin_client, change):
    recruiter, recruiters = account("crow", "Viewers"), Group.objects.create(name="Recruiters")
    recruiters.permissions.add(Permission.objects.get(codename="add_invitation"))
    recruiter.groups.add(recruiters)
    secret = invitation(recruiter)
    admin_client.post(f"/admin/auth/group/{recruiters.pk}/{change}/", {"name": "R", "post": "yes"})
    assert not accounts.usable_invitations(secret).exists()


def deactivate_directly(admin, user):
    User.objects.filter(pk=user.pk).update(is_active=False)


def reactivate(admin, user):
    edit(groups=group("Members"))(admin, user)


@pytest.mark.parametrize(
    ("remove", "restore"),
    [
        (edit(is_active=""), reactivate),
        (edit(groups=[]), reactivate),
        (deactivate_directly, reactivate),
        (deactivate_directly, lambda admin, user: call_command("make_admin", user.username)),
    ],
    ids=["inactive", "in no group", "outside the admin", "make_admin"],
)
def test_restoring_an_account_revives_no_old_way_in(
    operator, member, admin_client, remove, restore
):
    browser, link = signed_in(member), reset_path(member, operator)
    token = accounts.make_token(member, "bot")
    SheetLink(owner=member, name="Offers", address="/api/offers").save_with_new_secret()
    assert Client().get(link).status_code == 302
    remove(admin_client, member)
    restore(admin_client, member)
    assert (browser.get("/account/").status_code, Client().get(link).status_code) == (302, 410)
    assert (accounts.owner_of(token), SheetLink.objects.count()) == (None, 0)
    assert signed_in(member).get("/account/").status_code == 200
    assert admin_client.get(USERS).status_code == 200


@pytest.mark.parametrize("is_new", [True, False])
def test_only_someone_who_has_signed_in_is_said_to_return(member, admin_client, is_new):
    last_sign_in = {} if is_new else {"last_login_0": "2950-01-02", "last_login_1": "0:00"}
    deactivate_directly(admin_client, member)
    edit(**last_sign_in)(admin_client, member)
    assert ("can sign in again" in words_of(admin_client.get(USERS))) != is_new


def test_no_reset_link_is_made_for_an_inactive_member(member, admin_client):
    deactivate_directly(admin_client, member)
    ticked = {"action": "reset_password", "_selected_action": member.pk}
    assert "Make “wren” active first" in words_of(admin_client.post(MEMBERS, ticked, follow=True))


def test_the_list_of_invitations_gives_each_ones_state(operator, member, admin_client):
    invitation(operator, note="A")
    invitation(operator, note="B", uses=1)
    invitation(operator, note="C", expires_at=timezone.now())
    invitation(operator, note="D", most_uses=9)
    edit(is_active="")(admin_client, member)
    said = words_of(admin_client.get("/admin/members/invitation/"))
    rows = [
        "A Open 0 1 in 6 days",
        "B Used up 1 1 \N{EN DASH}",
        "C Expired 0 1 just now",
        "D Withdrawn 0 9 \N{EN DASH}",
    ]
    assert [row for row in rows if row not in said] == []
