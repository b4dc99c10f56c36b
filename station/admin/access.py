"""The admin's users and groups, which always keep one administrator."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Lower
from django.forms import Media, ModelMultipleChoiceField
from django.http import HttpRequest
from unfold import forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from members.admin.removals import AccountAdmin, RightsAdmin, apply_changed_rights
from station.accounts import are_the_last_administrators
from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import shown

admin.site.unregister([User, Group])

LAST_ADMINISTRATOR = "This would leave no administrator who can sign in. Make another one first."
IS_SHIPPED = Case(When(shipped=None, then=False), default=True)
FIRST_GROUP = Group.objects.filter(user=OuterRef("pk")).order_by(Lower("name")).values("name")[:1]


class UserForm(forms.UserChangeForm):  # type: ignore[misc]
    def clean(self) -> Any:
        lost = [f for f in ("is_active", "is_staff", "is_superuser") if not self.cleaned_data[f]]
        if lost and are_the_last_administrators([self.instance]):
            for field in lost:
                self.add_error(field, LAST_ADMINISTRATOR)
        return super().clean()


class PasswordForm(forms.AdminPasswordChangeForm):  # type: ignore[misc]
    def clean(self) -> Any:
        turns_off = self.cleaned_data.get("usable_password") == "false"
        if turns_off and are_the_last_administrators([self.user]):
            raise ValidationError({"password1": LAST_ADMINISTRATOR})
        return super().clean()


class PermissionsField(ModelMultipleChoiceField[Permission]):
    def label_from_instance(self, permission: Permission) -> str:
        """Return a label that fits the picker. Django's own names the table twice."""
        return f"{permission.content_type.app_label}: {permission.name}"


class AccessAdmin(ListAdmin):
    menu = "Access"

    @property
    def media(self) -> Media:
        usual: Media = super().media
        return usual + Media(css={"all": ["station/accounts.css"]})

    def formfield_for_manytomany(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.related_model is Permission:
            kwargs["form_class"] = PermissionsField
        return super().formfield_for_manytomany(db_field, request, **kwargs)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], AccessAdmin, AccountAdmin):
    """This admin refuses any change that would lock out the last administrator.

    Each check runs in the same transaction as its change.
    """

    form = UserForm
    add_form = forms.UserCreationForm
    change_password_form = PasswordForm
    columns = ("username", "group_names", "is_staff", "is_superuser", "is_active", "last_sign_in")
    filter_horizontal = ("user_permissions",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("groups")

    @admin.display(description="groups", ordering=Subquery(FIRST_GROUP))
    def group_names(self, user: User) -> str:
        return shown(sorted((group.name for group in user.groups.all()), key=str.casefold))

    def get_form(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        """Return the form, which says "sign in" where Django's says "log in"."""
        options["labels"] = {"last_login": "Last sign-in"}
        options["help_texts"] = {"is_staff": "Lets this account sign in to the admin."}
        return super().get_form(request, *args, **options)

    def formfield_for_manytomany(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs["widget"] = UnfoldAdminCheckboxSelectMultipleWidget
            kwargs["help_text"] = "Viewers and Operators also need Staff status."
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        rows, counts, permissions, protected = super().get_deleted_objects(objs, request)
        if are_the_last_administrators(objs):
            protected.append(LAST_ADMINISTRATOR)
        return rows, counts, permissions, protected

    @transaction.atomic
    def response_action(self, *args: Any, **kwargs: Any) -> Any:
        return super().response_action(*args, **kwargs)

    @transaction.atomic
    def user_change_password(self, *args: Any, **kwargs: Any) -> Any:
        return super().user_change_password(*args, **kwargs)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, AccessAdmin, RightsAdmin):
    """Station's own groups are read-only, since it sets their permissions at each upgrade."""

    columns = ("name", "kept_by_station")
    list_select_related = ("shipped",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("permissions__content_type")

    def accounts_of(self, row: Group) -> Iterable[User]:
        return row.user_set.all()

    def delete_model(self, request: HttpRequest, group: Group) -> None:
        self.delete_queryset(request, Group.objects.filter(pk=group.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, groups: QuerySet[Group]) -> None:
        rights_before = self.rights_given_by(groups)
        super().delete_queryset(request, groups)
        apply_changed_rights(request, rights_before)

    @admin.display(description="Kept up to date by Station", boolean=True, ordering=IS_SHIPPED)
    def kept_by_station(self, group: Group | None) -> bool:
        return hasattr(group, "shipped")

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_change_permission(request, obj) and not self.kept_by_station(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not self.kept_by_station(obj)
