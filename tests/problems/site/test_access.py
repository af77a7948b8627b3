import pytest
from django.urls import reverse

from problems.urls import _of_a_problem
from tests.site_fixtures import doubling_spec, published

PARTS = {
    "name": "1",
    "digest": "0" * 64,
    "path": "x",
    "part": "input",
    "kind": "solution",
    "pk": 1,
    "number": 1,
}


def address_of(route):
    return reverse(
        f"problems:{route.name}",
        kwargs={"slug": "sums"} | {key: PARTS[key] for key in route.pattern.regex.groupindex},
    )


def test_no_page_of_a_problem_opens_to_an_outsider(desk, client, contestant, sign_in):
    other = sign_in("other", "setter")
    for address in map(address_of, _of_a_problem):
        for method in ("get", "post"):
            codes = [getattr(each, method)(address).status_code for each in (client, contestant, other)]
            assert codes == [302, 403, 404], address
    assert "Sums" not in other.get("/problems/").text


@pytest.mark.parametrize("may_write", [False, True])
def test_a_co_setter_reads_and_may_be_allowed_to_write(desk, desk_of, may_write):
    friend = desk_of(desk, "friend")
    desk.post("settings/", share="", username="Friend", **{"may_write": "on"} if may_write else {})
    assert "Sums" in friend.client.get("/problems/").text
    assert friend.get("input/1").getvalue() == b"1\n"
    changes = [
        friend.save("statement/", "statement", text="changed"),
        friend.post("plan/", generate="", timeout=1),
        *(friend.post(page) for page in ("run/", "publish/", "remove/solution/x/", "gates/stress/waive/")),
    ]
    assert {response.status_code for response in changes} == {200 if may_write else 403}
    assert (desk.spec.statement.text == "changed") == may_write
    for page, fields in (
        ("settings/", {"share": "", "username": "friend", "may_write": "on"}),
        ("settings/delete/", {}),
    ):
        assert friend.post(page, **fields).status_code == 403
    desk.post("settings/unshare/", username="friend")
    assert friend.get().status_code == 404


def test_only_a_setter_can_be_a_co_setter(desk, contestant):
    assert "There is no setter named cleo" in desk.post("settings/", share="", username="cleo").text


def test_a_digest_alone_opens_no_other_problems_file(desk):
    foreign = published(doubling_spec()).latest_revision.spec.tests[2].input
    assert (
        desk.get(f"evidence/{foreign}/").status_code
        == desk.post(f"evidence/{foreign}/add/").status_code
        == 404
    )


def test_a_problem_can_be_deleted_unless_a_contest_uses_it(desk, contest, setter):
    assert (
        "A contest uses this problem" in setter.post("/problems/doubling/settings/delete/", follow=True).text
    )
    assert "Sums is deleted" in desk.post("settings/delete/").text
    assert desk.get().status_code == 404
