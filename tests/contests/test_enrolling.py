import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from autocode_site.accounts.models import User
from contests.models import Participant
from contests.roster import read_roster, roster_text
from judge.errors import InputError

IMPORT = "/contests/round/teams/import/"
PLAIN = 'username,name,institution\nzoe,"Zoë, Ann",Liège\n007,Moles,\n'


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        "Login\tTeam name\tSchool\r\nzoe\tZoë, Ann\tLiège\r\n007\tMoles\r\n".encode("utf-16"),
        'sep=;\nTeams;;\n\nUniversity;Team;User name\nLiège;Zoë, Ann;zoe\n;;\n;Moles;="007"\n'.encode(),
        '#, Name, Username*, Institution\n1, "Zoe\u0308,\nAnn", zoe\xa0, Liège\n2, Moles, \'007,,,'.encode(),
        'First name,Last name,Login,School\n"Zoë,",Ann,zoe,Liège\nMoles,,007,\n'.encode(),
        f"```csv\n{PLAIN}```\n".replace("Moles", "\x1b[32mMoles\x1b[0m").encode(),
    ],
    ids=["plain", "excel", "old", "unicode text", "european", "untidy", "two names", "pasted"],
)
def test_a_list_is_read_however_it_was_saved(content):
    entries = read_roster(roster_text(content)).entries
    assert [(each.username, each.name, each.institution) for each in entries] == [
        ("zoe", "Zoë, Ann", "Liège"),
        ("007", "Moles", ""),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "No row of headings"),
        (b"zoe,Otters\n", "No row of headings"),
        (b"username,name\n", "no rows below"),
        (b"PK\x03\x04...", "Save it as CSV"),
        (b"username,name\na,A\nb,Smith, Jones\n", "Line 3 has more cells"),
        (b'username,name\na,"A\nb,B\n', "Line 2 opens a double quote"),
        (b'username,name\na,"A\nb,"B"\nc,C\n', "Line 2 opens a double quote"),
        (b'username,name\na,"A\nb,B"\nc,C\n', "Line 2 opens a double quote"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(roster_text(content))


def confirm(organiser, text):
    return organiser.post(IMPORT, {"text": text, "confirm": ""})


def signs_in(username, password):
    return Client().login(username=username, password=password)


def test_an_import_is_previewed_and_then_gives_slips(contest, organiser, contestant):
    old_hash = contestant.user.password
    text = "username,team,category,status,password,shirt\n"
    text += ",=1+1 <i>,Junior,Unofficial\nCLEO,Cats,,,x\ndan,,,,open-sesame"
    preview = organiser.post(IMPORT, {"file": SimpleUploadedFile("teams.csv", text.encode())})
    assert all(each in preview.text for each in ("Import 3 teams", "left out: shirt", "=1+1 &lt;i&gt;"))
    assert not Participant.objects.exists()

    page = confirm(organiser, preview.context["form"]["text"].value())
    slips = page.context["slips"]
    assert [slip.username for slip in slips] == ["11-i", "dan"]
    assert all(slip.password in page.text and signs_in(slip.username, slip.password) for slip in slips)
    assert (slips[1].password, User.objects.get(username="cleo").password) == ("open-sesame", old_hash)
    assert ("no-store" in page["Cache-Control"], "%27%3D1%2B1" in page.context["download"]) == (True, True)

    confirm(organiser, text.replace("Junior", "Senior"))
    assert list(Participant.objects.order_by("pk").values_list("name", "category", "status")) == [
        ("=1+1 <i>", "Senior", "unofficial"),
        ("Cats", "", "official"),
        ("dan", "", "official"),
    ]


def test_one_bad_row_imports_nothing_and_every_fault_is_named(contest, organiser):
    page = confirm(
        organiser, f"username,name,status\nok,A\nan n,B\nx,C\nX,D\ny,E,maybe\n,,official\nz,{'n' * 101}"
    )
    assert [each.entry.line for each in page.context["plan"]] == [3, 4, 5, 6, 7, 8]
    for cause in ("valid username", "same username", "Write official", "neither", "at most 100 characters"):
        assert cause in page.text
    assert not User.objects.filter(username="ok").exists()


def test_new_passwords_go_only_to_contestants_who_never_signed_in(contest, organiser, contestant):
    User.objects.create_user("boss", role="organiser")
    [lost] = confirm(organiser, "username\ncleo\nboss\ndan").context["slips"]
    [slip] = organiser.post("/contests/round/teams/passwords/").context["slips"]
    assert (signs_in("dan", lost.password), signs_in("dan", slip.password)) == (False, True)


def test_a_thousand_accounts_are_hashed_lightly_until_they_sign_in(
    contest, sign_in, settings, django_assert_max_num_queries
):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    organiser = sign_in("olga", "organiser")
    with django_assert_max_num_queries(60):
        slips = confirm(
            organiser, "name\n" + "\n".join(f"队伍{'甲' * (n % 50)}{n}" for n in range(1000))
        ).context["slips"]
    assert len({slip.username for slip in slips}) == contest.participants.count() == 1000

    def iterations():
        return int(User.objects.get(username=slips[0].username).password.split("$")[1])

    assert iterations() <= 10_000
    assert signs_in(slips[0].username, slips[0].password)
    assert iterations() >= 1_000_000
