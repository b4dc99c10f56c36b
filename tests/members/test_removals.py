"""What removing a member does to the invitations that they could use again."""

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client
from django.utils import timezone

from members import accounts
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
