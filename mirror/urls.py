from django.urls import path

from mirror import views

urlpatterns = [path("", views.call), path("<path:address>", views.call)]
