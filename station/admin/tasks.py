"""The admin's tables of the worker's schedules and tasks."""

from typing import Any

from django.contrib import admin
from django.db.models import Case, F, When
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils.html import format_html
from django_q import admin as q_admin
from django_q.models import Failure, OrmQ, Schedule, Success, Task

from etl import worker
from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import badge, shown

admin.site.unregister([Schedule, Success, Failure, OrmQ])


def title_of_task(func: str) -> str:
    """Return the name of the schedule that runs a function, or else the function's path."""
    return Schedule.objects.filter(func=func).values_list("name", flat=True).first() or func


# The admin heads a row's page, and words its messages, with str(). django-q2's own gives a dotted
# path for a schedule, four random words for a task, and a number for a queued one.
Schedule.__str__ = lambda schedule: schedule.name or schedule.func
Task.__str__ = lambda task: title_of_task(task.func)
OrmQ.__str__ = lambda queued: title_of_task(str(queued.func()))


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
    """Operators may choose when a task runs, but not its function, which could be any code."""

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
