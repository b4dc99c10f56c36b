from django.contrib import admin
from django.urls import include, path

admin.autodiscover()

urlpatterns = [
    path("2.0/", include("mirror.urls")),
    path("", include("members.urls")),
    path("admin/", admin.site.urls),
    path("api/", include("station.api")),
]
