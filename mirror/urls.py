from django.urls import re_path

from mirror import views

urlpatterns = [re_path(r"^2\.0(?:/(?P<address>(?s:.*)))?$", views.call, name="mirror")]
