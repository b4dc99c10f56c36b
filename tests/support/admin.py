import csv
import html
import io
import re
from itertools import count

from django.contrib.auth.models import Permission, User
from django.test import Client

from toolkit.pages.display import list_url, page_url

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


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def text_of(response):
    """What a reader sees beside the sidebar, on one line."""
    assert response.status_code == 200
    return plain(response.text.rpartition('id="main"')[2])


def column_of(response, name):
    """The text of each cell in one column of a list."""
    cells = re.findall(rf'<t[dh] class="field-{name} [^>]*>(.*?)</t[dh]>', response.text, re.DOTALL)
    return list(map(plain, cells))


def exported(client, model, **filters):
    response = client.get(f"{list_url(model)}export.csv", filters)
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def listed(response):
    assert response.status_code == 200
    return list(response.context["cl"].result_list)
