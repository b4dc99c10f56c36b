"""The tables of Django and django-q2, registered again in unfold's style."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.forms import Media, ModelForm
from django.http import HttpRequest
from django_q import admin as q_admin
from django_q.models import Failure, OrmQ, Schedule, Success
from unfold import forms
from unfold.admin import ModelAdmin

from etl import worker
from station.accounts import are_the_last_administrators

admin.site.unregister([User, Group, Schedule, Success, Failure, OrmQ])


LAST_ADMINISTRATOR = "This would leave no administrator who can log in. Make another one first."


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


class AccessAdmin(ModelAdmin):  # type: ignore[misc]
    menu = "Access"

    @property
    def media(self) -> Media:
        usual: Media = super().media
        return usual + Media(css={"all": ["station/accounts.css"]})


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], AccessAdmin):
    """Each way to lock out the last administrator is checked in the transaction that would."""

    form = UserForm
    add_form = forms.UserCreationForm
    change_password_form = PasswordForm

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
class GroupAdmin(auth_admin.GroupAdmin, AccessAdmin):
    """Station's own groups are read-only, since it sets their permissions at each upgrade."""

    list_display = ("name", "kept_by_station")
    list_select_related = ("shipped",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("permissions__content_type")

    @admin.display(description="Kept up to date by Station", boolean=True, ordering="shipped")
    def kept_by_station(self, group: Group | None) -> bool:
        return hasattr(group, "shipped")

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_change_permission(request, obj) and not self.kept_by_station(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not self.kept_by_station(obj)


class ScheduleForm(ModelForm[Schedule]):
    def clean_cron(self) -> str:
        cron: str = self.cleaned_data["cron"]
        worker.next_time_of(cron)
        return cron

    def save(self, commit: bool = True) -> Schedule:
        if "cron" in self.changed_data and "next_run" not in self.changed_data:
            self.instance.next_run = worker.next_time_of(self.instance.cron)
        return super().save(commit)


@admin.register(Schedule)
class ScheduleAdmin(q_admin.ScheduleAdmin, ModelAdmin):  # type: ignore[misc]
    """Operators choose when a task runs. To choose what runs would be to run any code."""

    menu = "Worker"
    form = ScheduleForm
    list_display = ("name", "cron", "next_run", "succeeded")
    list_display_links = ("name",)
    list_filter = ()
    fields = ("name", "func", "cron", "repeats", "next_run")
    readonly_fields = ("func",)

    @admin.display(description="Last run succeeded", boolean=True, ordering="task_success")
    def succeeded(self, schedule: Schedule) -> Any:
        return self.get_success(schedule)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # It could not be added again. Setting its repeats to 0 pauses it.


class TaskLog(ModelAdmin):  # type: ignore[misc]
    menu = "Worker"
    actions = ()  # django-q2's "resubmit" asks for no permission.
    list_filter = ()
    list_per_page = 50

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Success)
class SuccessAdmin(TaskLog, q_admin.TaskAdmin):  # type: ignore[misc]
    list_display = ("name", "func", "started", "time_taken")

    @admin.display(description="Seconds", ordering=F("stopped") - F("started"))
    def time_taken(self, task: Success) -> str:
        return f"{task.time_taken():.1f}"


@admin.register(Failure)
class FailureAdmin(TaskLog, q_admin.FailAdmin):  # type: ignore[misc]
    list_display = ("name", "func", "started", "short_result")

    # The result is stored pickled, so this brings like reasons together but not from A to Z.
    @admin.display(description="Reason", ordering="result")
    def short_result(self, task: Failure) -> Any:
        return super().short_result(task)


@admin.register(OrmQ)
class QueueAdmin(TaskLog, q_admin.QueueAdmin):  # type: ignore[misc]
    list_display = ("name", "func", "lock")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(key=worker.RUNNING)
