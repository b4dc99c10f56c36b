"""Joining, signing in, passwords and tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.forms import (
    AuthenticationForm,
    BaseUserCreationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UsernameField,
)
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from members import accounts
from members.models import Member
from members.pages.navigation import error_page
from members.pages.site import member_page, show, user_of
from members.reset_links import ResetTokens

MODEL_BACKEND = "django.contrib.auth.backends.ModelBackend"
FORM, SIGN_IN_OR_JOIN = "members/form.html", "members/sign_in_or_join.html"
NAME_TAKEN = "A member with that name already exists. Choose another."


def dead_link(request: HttpRequest) -> HttpResponse:
    explanation = "It has expired, been used or been withdrawn. Ask whoever sent it for another."
    return error_page(request, "This link no longer works", explanation, status=410)


def drop_autofocus_beside_discord(form: forms.BaseForm) -> None:
    """Keep a phone's keyboard closed on a page that also offers Discord, which needs no typing."""
    if accounts.discord_is_on():
        form.fields["username"].widget.attrs.pop("autofocus", None)


class NameForm(forms.ModelForm[User]):
    """This form makes an account that has a username and no password."""

    class Meta:
        model = User
        fields = ("username",)
        field_classes = {"username": UsernameField}
        help_texts = {"username": "Other members see it. Your handle in the game is best."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.instance.set_unusable_password()

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise ValidationError(NAME_TAKEN)
        return username


class JoinForm(NameForm, BaseUserCreationForm[User]):
    """This form makes an account that has a username and a password."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password2"].help_text = ""
        drop_autofocus_beside_discord(self)


def admit(
    request: HttpRequest,
    secret: str,
    form: NameForm,
    discord_user: accounts.DiscordUser | None = None,
) -> HttpResponse | None:
    """Make the form's account and sign it in. Return None if the form must be shown instead."""
    if not form.is_valid():
        return None
    newcomer = form.save(commit=False)
    try:
        if not accounts.join(secret, newcomer, discord_user):
            return dead_link(request)
    except IntegrityError:
        form.add_error("username", NAME_TAKEN)
        return None
    login(request, newcomer, MODEL_BACKEND)
    messages.success(request, f"Welcome aboard, {newcomer.username}.")
    return redirect("members:home")


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not accounts.usable_invitations(secret).exists():
        return dead_link(request)
    if request.user.is_authenticated:
        accounts.note_opening(secret, request.user)
        title = "You already have an account"
        return render(request, "members/already_signed_in.html", {"title": title})
    form = JoinForm(request.POST if request.method == "POST" else None)
    context = {"title": "Join Station", "action": "Join", "form": form, "invitation": secret}
    return admit(request, secret, form) or render(request, SIGN_IN_OR_JOIN, context)


class SignInForm(AuthenticationForm):
    # Django's message says that the name's case may matter.
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username or password is wrong. Capitals matter in the password.",
    }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        drop_autofocus_beside_discord(self)

    def clean_username(self) -> str:
        return accounts.stored_name(self.cleaned_data["username"])


sign_in = views.LoginView.as_view(
    form_class=SignInForm,
    template_name=SIGN_IN_OR_JOIN,
    next_page="members:home",
    extra_context={"title": "Sign in", "action": "Sign in"},
)
sign_out = views.LogoutView.as_view(next_page="members:sign-in")


class ResetPassword(views.PasswordResetConfirmView):
    template_name = FORM
    token_generator = ResetTokens()
    title = "Choose a new password"
    extra_context = {"action": "Save"}
    post_reset_login, post_reset_login_backend = True, MODEL_BACKEND
    success_url = reverse_lazy("members:home")

    def get_user(self, uidb64: str) -> Any:
        """Return the link's member, or None if they have since been given more rights."""
        user = super().get_user(uidb64)
        return user if user and Member.objects.filter(pk=user.pk, is_active=True).exists() else None

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not context["validlink"]:
            return dead_link(self.request)
        return super().render_to_response(context, **options)


class ChangePassword(views.PasswordChangeView):
    """This view asks for the old password, unless the member joined with Discord and has none."""

    template_name = FORM
    title = "Choose a password"
    extra_context = {"action": "Save"}
    success_url = reverse_lazy("members:account")

    def get_form_class(self) -> Any:
        has_password = user_of(self.request).has_usable_password()
        return PasswordChangeForm if has_password else SetPasswordForm

    def form_valid(self, form: Any) -> HttpResponse:
        saved = "Your password is saved, and your other devices are signed out."
        messages.success(self.request, saved)
        return super().form_valid(form)


change_password = member_page(ChangePassword.as_view())


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=60)


@member_page
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), None
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            secret, form = accounts.make_token(user, form.cleaned_data["name"]), TokenForm()
        except accounts.LimitError as error:
            form.add_error(None, str(error))
    tokens = user.tokens.order_by("pk")
    return show(request, "account", user.username, form=form, tokens=tokens, secret=secret)


@member_page
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request).tokens.filter(pk=pk).delete()
    messages.success(request, "The token is revoked.")
    return redirect("members:account")
