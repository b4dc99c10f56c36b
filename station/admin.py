"""The tables of Django and django-q2, registered again in unfold's style."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, F, OuterRef, Subquery, When
from django.db.models.functions import Lower
from django.forms import Media, ModelForm, ModelMultipleChoiceField
from django.http import HttpRequest
from django.utils.html import format_html
from django_q import admin as q_admin
from django_q.models import Failure, OrmQ, Schedule, Success, Task
from unfold import forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from etl import worker
from members.admin.accounts import warn_of_live_invitations
from station.accounts import are_the_last_administrators
from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import badge, shown
from toolkit.permissions import may_enter

admin.site.unregister([User, Group, Schedule, Success, Failure, OrmQ])


def title_of_task(func: str) -> str:
    """Return the name of the schedule that runs a function, or else the function's path."""
    return Schedule.objects.filter(func=func).values_list("name", flat=True).first() or func


# The admin heads a row's page, and words its messages, with str(). django-q2's own gives a dotted
# path for a schedule, four random words for a task, and a number for a queued one.
Schedule.__str__ = lambda schedule: schedule.name or schedule.func
Task.__str__ = lambda task: title_of_task(task.func)
OrmQ.__str__ = lambda queued: title_of_task(str(queued.func()))

LAST_ADMINISTRATOR = "This would leave no administrator who can log in. Make another one first."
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
class UserAdmin(auth_admin.UserAdmin[User], AccessAdmin):
    """Each way to lock out the last administrator is checked in the transaction that would."""

    form = UserForm
    add_form = forms.UserCreationForm
    change_password_form = PasswordForm
    columns = ("username", "group_names", "is_staff", "is_superuser", "is_active", "last_login")
    filter_horizontal = ("user_permissions",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("groups")

    @admin.display(description="groups", ordering=Subquery(FIRST_GROUP))
    def group_names(self, user: User) -> str:
        return shown(sorted((group.name for group in user.groups.all()), key=str.casefold))

    def formfield_for_manytomany(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs["widget"] = UnfoldAdminCheckboxSelectMultipleWidget
            kwargs["help_text"] = "Viewers and Operators also need Staff status."
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        rows, counts, permissions, protected = super().get_deleted_objects(objs, request)
        if are_the_last_administrators(objs):
            protected.append(LAST_ADMINISTRATOR)
        warn_of_live_invitations(request, objs)
        return rows, counts, permissions, protected

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        access_changed = {"is_active", "is_staff", "groups"} & set(form.changed_data)
        if access_changed and not may_enter(form.instance):
            warn_of_live_invitations(request)

    @transaction.atomic
    def response_action(self, *args: Any, **kwargs: Any) -> Any:
        return super().response_action(*args, **kwargs)

    @transaction.atomic
    def user_change_password(self, *args: Any, **kwargs: Any) -> Any:
        return super().user_change_password(*args, **kwargs)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, AccessAdmin):
    """Station's own groups are read-only, since it sets their permissions at each upgrade."""

    columns = ("name", "kept_by_station")
    list_select_related = ("shipped",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("permissions__content_type")

    @admin.display(description="Kept up to date by Station", boolean=True, ordering=IS_SHIPPED)
    def kept_by_station(self, group: Group | None) -> bool:
        return hasattr(group, "shipped")

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_change_permission(request, obj) and not self.kept_by_station(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not self.kept_by_station(obj)


class ScheduleForm(ModelForm[Schedule]):
    class Meta:
        help_texts = {
            "name": "",
            "func": "This is the code that the worker runs.",
            "cron": "The minute, hour, day, month and weekday, in UTC. 0 * * * * is every hour.",
            "repeats": "-1 runs it for ever, and 0 pauses it.",
        }

    def clean_cron(self) -> str:
        cron: str = self.cleaned_data["cron"]
        worker.next_time_of(cron)
        return cron

    def save(self, commit: bool = True) -> Schedule:
        if "cron" in self.changed_data and "next_run" not in self.changed_data:
            self.instance.next_run = worker.next_time_of(self.instance.cron)
        return super().save(commit)


@admin.register(Schedule)
class ScheduleAdmin(q_admin.ScheduleAdmin, ListAdmin):  # type: ignore[misc]
    """Operators choose when a task runs. To choose what runs would be to run any code."""

    menu = "Worker"
    form = ScheduleForm
    intro = (
        "The worker runs these tasks by itself. Open one to change when it runs, or to pause it."
    )
    columns = ("name", "cron", "due", "outcome")
    list_display_links = ()
    list_filter = ()
    fields = ("name", "func", "cron", "repeats", "next_run")
    readonly_fields = ("func",)

    @admin.display(
        description="Next run", ordering=Case(When(repeats=0, then=None), default="next_run")
    )
    def due(self, schedule: Schedule) -> str:
        return shown(schedule.next_run) if schedule.repeats else badge("paused", "warn")

    @admin.display(description="Last run", ordering="task_success")
    def outcome(self, schedule: Schedule) -> str:
        if schedule.task_success is None:
            return shown(None)
        return badge("Succeeded", "good") if schedule.task_success else badge("Failed", "bad")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # It could not be added again. Setting its repeats to 0 pauses it.


class TaskLog(ListAdmin):
    menu = "Worker"
    actions = ()  # django-q2's "resubmit" asks for no permission.
    list_filter = ()

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class FinishedTasks(TaskLog):
    fields = ("func", "outcome", "started", "stopped", "kwargs", "name")

    def outcome(self, task: Task) -> str:
        return format_html('<pre class="st-payload st-traceback">{}</pre>', shown(task.result))


@admin.register(Success)
class SuccessAdmin(FinishedTasks, q_admin.TaskAdmin):  # type: ignore[misc]
    columns = ("func", "started", "time_taken", "name")

    @admin.display(description="Seconds", ordering=F("stopped") - F("started"))
    def time_taken(self, task: Success) -> str:
        return f"{task.time_taken():.1f}"


@admin.register(Failure)
class FailureAdmin(FinishedTasks, q_admin.FailAdmin):  # type: ignore[misc]
    intro = "These tasks broke off in the worker. Open one to read why."
    columns = ("func", "started", "short_result", "name")

    # The result is stored pickled, so this brings like reasons together but not from A to Z.
    @admin.display(description="Reason", ordering="result")
    def short_result(self, task: Failure) -> Any:
        return super().short_result(task)


@admin.register(OrmQ)
class QueueAdmin(TaskLog, q_admin.QueueAdmin):  # type: ignore[misc]
    intro = "These tasks are waiting for the worker."
    columns = ("func", "name", "lock")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(key=worker.RUNNING)
