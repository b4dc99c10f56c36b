"""The tables of Django and django-q2, registered again in unfold's style."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.forms import ModelForm
from django.http import HttpRequest
from django_q import admin as q_admin
from django_q.models import Failure, OrmQ, Schedule, Success
from unfold import forms
from unfold.admin import ModelAdmin

from etl import worker

admin.site.unregister([User, Group, Schedule, Success, Failure, OrmQ])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], ModelAdmin):  # type: ignore[misc]
    menu = "Access"
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):  # type: ignore[misc]
    menu = "Access"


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
    list_display = ("name", "cron", "next_run", "get_success")
    list_display_links = ("name",)
    list_filter = ()
    fields = ("name", "func", "cron", "repeats", "next_run")
    readonly_fields = ("func",)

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


@admin.register(Failure)
class FailureAdmin(TaskLog, q_admin.FailAdmin):  # type: ignore[misc]
    list_display = ("name", "func", "started", "short_result")


@admin.register(OrmQ)
class QueueAdmin(TaskLog, q_admin.QueueAdmin):  # type: ignore[misc]
    list_display = ("name", "func", "lock")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(key=worker.RUNNING)
