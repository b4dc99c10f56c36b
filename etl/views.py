"""Endpoints for monitors. They need no login, so they give counts and times only."""

from collections.abc import Callable

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from etl.sync.status import step_statuses

NO_DATABASE = (DatabaseError, ImproperlyConfigured)
View = Callable[[HttpRequest], HttpResponse]


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        overdue = [status.step.name for status in step_statuses() if status.is_overdue]
    except NO_DATABASE:
        return JsonResponse({"status": "no database"}, status=503)
    if overdue:
        return JsonResponse({"status": "overdue", "overdue": overdue}, status=503)
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        statuses = step_statuses()
    except NO_DATABASE:
        return HttpResponse("No database.\n", content_type="text/plain", status=503)
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str) -> Gauge:
        return Gauge(f"station_step_{name}", meaning, ["step"], registry=registry)

    succeeded = gauge("last_success_timestamp_seconds", "When the step last succeeded; 0 if never.")
    duration = gauge("duration_seconds", "How long its last success took.")
    rows = gauge("rows", "Current rows in its table.")
    warnings = gauge("open_warnings", "Its open warnings.")
    for status in statuses:
        name, last = status.step.name, status.last_success
        succeeded.labels(name).set(
            last.completed_at.timestamp() if last and last.completed_at else 0
        )
        duration.labels(name).set(last.seconds if last else 0)
        rows.labels(name).set(status.rows)
        warnings.labels(name).set(status.open_warnings)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


MONITORS: dict[str, View] = {"/health": health, "/metrics": metrics}


def monitors_answer_any_host(get_response: View) -> View:
    """Answer the monitors first, since probes use addresses that ALLOWED_HOSTS cannot foresee."""

    def respond(request: HttpRequest) -> HttpResponse:
        return MONITORS.get(request.path_info, get_response)(request)

    return respond
