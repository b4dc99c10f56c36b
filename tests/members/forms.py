"""Sending forms as a browser does, with the token of the page that they are on."""

import re

from django.test import Client


def browser_of(user=None):
    browser = Client(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


def form_on(browser, page, **fields):
    token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', browser.get(page).text)[1]
    return fields | {"csrfmiddlewaretoken": token}
