import html
import re
from itertools import count

from django.contrib.auth.models import Permission, User
from django.test import Client

from toolkit.pages.display import page_url

numbers = count()


def staff(*permissions):
    """A client logged in as a member of staff with only these permissions, such as "view_run"."""
    user = User.objects.create_user(f"operator{next(numbers)}", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    assert user.user_permissions.count() == len(permissions)
    client = Client()
    client.force_login(user)
    return client


def url_of(row):
    return page_url(type(row), row.pk)


def text_of(response):
    """What a reader sees beside the sidebar, on one line."""
    assert response.status_code == 200
    markup = response.text.rpartition('id="main"')[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def listed(response):
    assert response.status_code == 200
    return list(response.context["cl"].result_list)
