import re

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.management import call_command
from django.test import Client

from autocode_site.accounts.models import User
from autocode_site.accounts.services import issue_setup_token
from tests.site_fixtures import send

pytestmark = pytest.mark.usefixtures("site_db")
SIGN_UP = {"username": "nina", "password1": "three tall trees", "password2": "three tall trees"}


def can_sign_in(username, password):
    return (
        Client().post("/accounts/sign-in/", {"username": username, "password": password}).status_code == 302
    )


def shown_password(response):
    return re.search(r'id="password">([^<]+)', response.text)[1]


def test_the_setup_link_makes_one_organiser_once(client):
    replaced, token = issue_setup_token(), issue_setup_token()
    assert client.post(f"/accounts/setup/{replaced}/", SIGN_UP).status_code == 403
    assert client.post(f"/accounts/setup/{token}/", SIGN_UP).status_code == 302
    assert Client().post(f"/accounts/setup/{token}/", {**SIGN_UP, "username": "two"}).status_code == 403
    assert [(user.username, user.role) for user in User.objects.all()] == [("nina", "organiser")]
    assert issue_setup_token() is None


def test_registration_is_closed_until_an_organiser_opens_it(client, organiser):
    assert client.post("/accounts/register/", SIGN_UP).status_code == 403
    organiser.post("/accounts/registration/", {"open": "yes"})
    assert client.post("/accounts/register/", {**SIGN_UP, "role": "organiser"}).status_code == 302
    assert User.objects.get(username="nina").role == "contestant"
    assert (
        "That username is taken" in Client().post("/accounts/register/", {**SIGN_UP, "username": "NINA"}).text
    )


def test_an_organiser_adds_an_account_grants_a_role_and_resets_its_password(organiser):
    first = shown_password(organiser.post("/accounts/people/", {"username": "nina", "role": "contestant"}))
    assert can_sign_in("Nina", first)
    address = f"/accounts/people/{User.objects.get(username='nina').pk}/"
    organiser.post(address, {"role": "setter", "is_active": "on"})
    assert User.objects.get(username="nina").is_setter
    second = shown_password(organiser.post(address, {"reset": ""}))
    assert (can_sign_in("nina", first), can_sign_in("nina", second)) == (False, True)
    organiser.post(address, {"role": "setter"})
    assert not can_sign_in("nina", second)


def test_the_last_organiser_cannot_step_down(organiser):
    response = organiser.post(f"/accounts/people/{organiser.user.pk}/", {"role": "setter", "is_active": "on"})
    assert "no organiser left" in response.text
    assert User.objects.get().is_organiser


def test_only_organisers_manage_people(client, setter):
    for address in ("/accounts/people/", f"/accounts/people/{setter.user.pk}/", "/accounts/registration/"):
        assert (client.post(address).status_code, setter.post(address).status_code) == (302, 403)
    assert setter.get("/admin/").status_code == 302


def test_a_poll_whose_session_has_ended_goes_to_the_sign_in_page_whole(client, contest):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/contests/round/submissions/"}
    response = client.get("/contests/round/submissions/", headers=headers)
    assert response["HX-Redirect"] == "/accounts/sign-in/?next=%2Fcontests%2Fround%2Fsubmissions%2F"


def test_the_admin_lists_filters_and_searches_every_model(organiser, contest, contestant, work_off):
    send(contestant)
    work_off()
    for model in apps.get_models():
        if model.__module__.startswith("django."):
            continue
        options = admin.site.get_model_admin(model)
        assert options.list_filter, model
        assert options.search_fields, model
        address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        for query in ("", "?q=doubling", "?q=1"):
            assert organiser.get(address + query).status_code == 200, address
        if row := model.objects.first():
            assert organiser.get(f"{address}{row.pk}/change/").status_code == 200, address


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
