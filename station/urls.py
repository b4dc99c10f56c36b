from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

admin.autodiscover()

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("", include("etl.urls")),
    path("admin/", admin.site.urls),
    path("api/", include("station.api")),
]
