"""The admin's pages for members, invitations, Discord accounts, tokens and failed sign-ins."""

from datetime import datetime
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog
from django.contrib import admin, messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from unfold.forms import AuthenticationForm

from members import accounts
from members.admin.base import DeleteOnlyAdmin
from members.admin.removals import AccountAdmin, listed
from members.models import DiscordAccount, Invitation, Member, Token
from members.pages.accounts import SignInForm
from members.pages.site import user_of
from members.reset_links import RESET_PASSWORDS, reset_path
from toolkit.pages.display import badge, list_url, shown

HAS_NO_PASSWORD = Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
WAYS_TO_SIGN_IN = Case(
    When(HAS_NO_PASSWORD, discord=None, then=Value("nothing")),
    When(HAS_NO_PASSWORD, then=Value("Discord")),
    When(discord=None, then=Value("password")),
    default=Value("password or Discord"),
)
OPEN, USED_UP, EXPIRED, WITHDRAWN = "Open", "Used up", "Expired", "Withdrawn"
STATE_TONES = {OPEN: "good", WITHDRAWN: "warn"}


class AdminSignInForm(SignInForm, AuthenticationForm):  # type: ignore[misc]
    """The admin's sign-in form ignores the case of a name, as the members' form does."""

    error_messages = {
        **SignInForm.error_messages,
        "invalid_login": "That username or password is wrong, or the account is not for staff.",
    }


admin.site.login_form = AdminSignInForm
admin.site.login_template = "members/admin_sign_in.html"


def show_links(
    page: DeleteOnlyAdmin, request: HttpRequest, note: str, paths: dict[str, str]
) -> HttpResponse:
    """Show secret links in the response. A message would put them in a cookie or session."""
    links = {label: request.build_absolute_uri(path) for label, path in paths.items()}
    context = {"title": "Copy the link", "note": note, "links": links, "back": list_url(page.model)}
    context |= page.admin_site.each_context(request)
    return TemplateResponse(request, "members/admin_links.html", context)


@admin.register(Member)
class MemberAdmin(DeleteOnlyAdmin, AccountAdmin):
    icon = "group"
    columns = fields = ("username", "signs_in_with", "date_joined", "last_sign_in", "is_active")
    search_fields = ordering = ("username",)
    actions = ("reset_password",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(ways_to_sign_in=WAYS_TO_SIGN_IN)

    @admin.display(ordering="ways_to_sign_in")
    def signs_in_with(self, member: Any) -> Any:
        return member.ways_to_sign_in

    def get_form(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        """Return the form without Django's help texts, which are about editing an account."""
        no_help = dict.fromkeys(self.fields, "")
        return super().get_form(request, *args, **options | {"help_texts": no_help})

    def get_deleted_objects(self, members: Any, request: HttpRequest) -> Any:
        """Sum up what is deleted with each member, where Django would list every related row."""
        *_, lacking, protected = super().get_deleted_objects(members, request)
        belongings = "tokens, claims, marks and watches, and their flights and spreadsheet links"
        summaries = [f"{each}, with their {belongings}" for each in members]
        lacking -= {"API token", "spreadsheet link"}
        return summaries, {"members": len(summaries)}, lacking, protected

    def has_reset_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(RESET_PASSWORDS)

    @admin.action(description="Make a link to reset the password", permissions=["reset"])
    def reset_password(self, request: HttpRequest, members: QuerySet[Member]) -> Any:
        if inactive := listed(members.filter(is_active=False)):
            messages.error(request, f"No link was made. Make {inactive} active first.")
            return None
        paths = {}
        for member in members:
            self.log_change(request, member, "Made a link to reset the password.")
            paths[member.username] = reset_path(member, maker=user_of(request))
        note = (
            "Send each link only to its own member. It works once, and expires after three days "
            "or when they next sign in."
        )
        return show_links(self, request, note, paths)


class InvitationForm(ModelForm[Invitation]):
    def clean_expires_at(self) -> datetime:
        expires_at: datetime = self.cleaned_data["expires_at"]
        if expires_at <= timezone.now():
            raise ValidationError("That time has passed.")
        return expires_at


@admin.register(Invitation)
class InvitationAdmin(DeleteOnlyAdmin):
    icon = "person_add"
    intro = "An invitation is a link that lets people join. Delete one to withdraw it."
    form = InvitationForm
    columns = ("note", "state", "uses", "most_uses", "expires", "made_by")
    list_select_related = ("created_by",)
    search_fields = ("note",)

    def get_queryset(self, request: HttpRequest) -> Any:
        state = Case(
            When(pk__in=accounts.open_invitations(), then=Value(OPEN)),
            When(uses__gte=F("most_uses"), then=Value(USED_UP)),
            When(withdrawn_at=None, expires_at__lte=timezone.now(), then=Value(EXPIRED)),
            default=Value(WITHDRAWN),
        )
        # The date says nothing about an invitation that ended in another way.
        expiry = Case(When(state__in=[OPEN, EXPIRED], then="expires_at"))
        return super().get_queryset(request).annotate(state=state).annotate(expiry=expiry)

    def get_fields(self, request: HttpRequest, invitation: Invitation | None = None) -> Any:
        return self.columns if invitation else super().get_fields(request)

    @admin.display(ordering="state")
    def state(self, invitation: Any) -> str:
        return badge(invitation.state, STATE_TONES.get(invitation.state, "plain"))

    @admin.display(ordering="expiry")
    def expires(self, invitation: Any) -> str:
        return shown(invitation.expiry)

    @admin.display(ordering="created_by__username")
    def made_by(self, invitation: Invitation) -> str:
        return invitation.created_by.username  # No link: an operator may not open an account.

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(accounts.INVITE)

    def save_model(self, request: Any, invitation: Invitation, form: Any, change: bool) -> None:
        invitation.created_by = request.user
        request.invitation_secret = invitation.save_with_new_secret()

    def response_add(self, request: Any, invitation: Invitation, *_: Any) -> HttpResponse:
        path = reverse("members:join", args=[request.invitation_secret])
        note = "The link is shown only this once. To withdraw it, delete the invitation."
        return show_links(self, request, note, {invitation.note: path})


@admin.register(DiscordAccount)
class DiscordAccountAdmin(DeleteOnlyAdmin):
    icon = "link"
    intro = "Delete a row to unlink a Discord account, or to let a removed member join again."
    columns = fields = ("name", "discord_id", "member")
    search_fields = ("name", "discord_id", "owner__username")

    @property
    def is_in_menu(self) -> bool:
        return accounts.discord_is_on()

    def get_queryset(self, request: Any) -> Any:
        """Hide staff's Discord accounts from operators, who could otherwise lock them out."""
        linked = super().get_queryset(request).select_related("owner")
        if request.user.has_perm("auth.change_user"):
            return linked
        return linked.filter(Q(owner=None) | Q(owner__in=Member.objects.all()))

    @admin.display(ordering="owner__username")
    def member(self, account: DiscordAccount) -> str:
        return account.owner.username if account.owner else badge("removed", "warn")


@admin.register(Token)
class TokenAdmin(DeleteOnlyAdmin):
    icon = "key"
    intro = "Members make tokens so that their programs can use the API. Delete one to revoke it."
    columns = fields = ("name", "owned_by", "created_at", "last_used_on")
    list_select_related = ("owner",)
    search_fields = ("name", "owner__username")

    @admin.display(description="Owner", ordering="owner__username")
    def owned_by(self, token: Token) -> str:
        return token.owner.username


@admin.register(AccessAttempt)
class AttemptAdmin(DeleteOnlyAdmin):
    icon = "lock_clock"
    intro = "These recent wrong passwords count towards a lockout. Delete a row to lift it."
    columns = fields = ("username", "ip_address", "failures_since_start", "attempt_time")
    search_fields = ("username", "ip_address")


@admin.register(AccessFailureLog)
class FailureLogAdmin(DeleteOnlyAdmin):
    icon = "gpp_maybe"
    intro = "This is the log of failed sign-ins. To lift a lockout, go to Access attempts."
    columns = fields = ("attempt_time", "username", "ip_address", "path_info", "locked_out")
    search_fields = ("username", "ip_address")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
