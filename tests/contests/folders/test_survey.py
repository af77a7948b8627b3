import io

import pytest

from contests.folders.grading import read_round
from contests.folders.names import Problems, Wanted
from contests.folders.survey import survey
from judge.errors import InputError
from judge.store import FolderBlobs
from problems.formats.archives import open_zip
from tests.folders import zipped

CODE = "int main() {}"
TWO = [Wanted("A", ("sum",), "Two Sums"), Wanted("B")]


def package(files, **options):
    files = files if isinstance(files, dict) else dict.fromkeys(files, CODE)
    return open_zip(io.BytesIO(zipped(files, **options)), "all.zip")


def found(*names, problems=TWO):
    finds = survey(package([f"players/ann/{name}" for name in names]), Problems(problems)).finds
    return {find.own_path: (find.problem, find.doubt) for find in finds}


@pytest.mark.parametrize(
    ("name", "problem", "doubt"),
    [
        *((name, "A", None) for name in ("A.cpp", "A.py", "sum.cc", "A/main.cpp", "A/x1.c", "sum/sum.java")),
        *(
            (name, "A", "misnamed")
            for name in (
                "A.CPP",
                "a.cpp",
                "a.cpp.txt",
                "A.cpp.cpp",
                "A (1).cpp",
                "A .cpp",
                "A.cpp ",
                "Ａ.cpp",
            )
        ),
        *((name, "A", "misnamed") for name in ("ProblemA.py", "two_sums.cpp", "ann_A.cpp", "A/main.CPP")),
        *((name, "A", "misplaced") for name in ("ann/A.cpp", "src/A/main.cpp", "a/main.cpp")),
        *((name, None, "unclear") for name in ("main.cpp", "C.cpp", "B/A.cpp", "B/a.cpp", "A_B.cpp")),
        *((name, "A", "unusable") for name in ("A.pas", "A.txt")),
        ("work.rar", None, "unusable"),
    ],
)
def test_what_a_name_means(name, problem, doubt):
    assert found(name) == {name: (problem, doubt)}


@pytest.mark.parametrize("problems", [TWO, TWO[1:], [Wanted("A"), Wanted("B", source_folder="players/*")]])
@pytest.mark.parametrize("name", ["A.cpp", "A/main.cpp", "B/A.cpp", "a.py"])
def test_the_source_of_a_is_never_taken_for_a_missing_b(name, problems):
    assert ("B", None) not in found(name, problems=problems).values()


def test_a_short_name_never_takes_the_file_of_a_label():
    assert found("a.cpp", problems=[Wanted("A"), Wanted("B", ("a",))]) == {"a.cpp": ("A", "misnamed")}


def test_the_order_of_looking():
    order = [
        "x/A.py",
        "A/solve.cpp",
        "A/main.cpp",
        "A/main.py",
        "A/A.cpp",
        "A/zz.cpp",
        "A.cpp",
        "A.c",
        "A.py",
    ]
    order.append("main.cpp")  # with one problem, the folder itself serves
    for start, best in enumerate(order):
        finds = found(*order[start:], "A.exe", "1.in", problems=[Wanted("A", source_folder="players/*/x")])
        assert [name for name, (_, doubt) in finds.items() if doubt is None] == [best]
        assert len(finds) == len(order) - start


def test_only_one_file_is_suggested_for_a_problem():
    assert found("A (1).cpp", "a.cpp", "B.cpp", "old/B.cpp") == {
        "a.cpp": ("A", "misnamed"),
        "A (1).cpp": ("A", "second"),
        "B.cpp": ("B", None),
        "old/B.cpp": ("B", "second"),
    }


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["ann/A.cpp", "bob/B.cpp"], ["ann", "bob"]),
        (["ann/A.cpp"], ["ann"]),
        (["ann/A/A.cpp", "ann/B/B.cpp"], ["ann"]),
        (["day 1/ann/a.cpp"], ["ann"]),
        (["x/y/ann/A.cpp", "x/y/bob/bob/A.cpp", "x/readme.txt"], ["ann", "bob"]),
        (["x/A/A.cpp", "x/B/A.cpp", "x/B/B.cpp"], ["A", "B"]),
        (["x/Players/ann/A.cpp", "x/std/A.cpp", "x/Players/.old/A.cpp"], ["ann"]),
        (["x/source/ann/A.cpp", "x/data/A/1.in"], ["ann"]),
        (["x/ann/A.cpp", "x/.DS_Store", "x/ann/._B.cpp", "__MACOSX/x/bob/._A.cpp"], ["ann"]),
        (["选手\\张三\\A.cpp", "选手\\李四\\B.cpp"], ["张三", "李四"]),
    ],
)
def test_contestants_are_found_in_zips_as_people_make_them(paths, names):
    result = survey(package(paths, gbk=True), Problems(TWO))
    assert [each.name for each in result.contestants] == names
    assert all(find.problem for find in result.finds)


def test_what_cannot_be_judged_is_named():
    files = {
        "ann/A.cpp": " ",
        "ann/B.cpp": b"\x7fELF\0",
        "bob/A.py": "#" * 300_000,
        "cy/x.doc": "",
        "dee.zip": "",
    }
    result = survey(package(files), Problems(TWO))
    assert {find.doubt for find in result.finds} == {"unusable"}
    for find, cause in zip(result.finds, ("empty", "binary", "larger"), strict=True):
        assert cause in find.cause
    assert [note.rpartition(" ")[2] for note in result.notes] == ["cy.", "dee.zip."]


@pytest.fixture
def round_of(tmp_path):
    def read(files, contest=None):
        base = {".verdict/problems/A/problem.json": {}, "players/ann/A.cpp": CODE, "players/bob/A.cpp": CODE}
        return read_round(package(base | files), contest, FolderBlobs(tmp_path / "files"))

    return read


BOB = {"id": "b", "name": "Bob", "folder": "players\\bob"}


@pytest.mark.parametrize(
    ("listed", "declared", "names"),
    [
        (None, None, ["ann", "bob"]),
        ([], None, ["ann", "bob"]),
        ([BOB], None, ["Bob", "ann"]),
        (["bob", "cy"], None, ["bob", "cy"]),
        (["b"], {"players": [BOB]}, ["Bob"]),
        (None, [BOB], ["Bob", "ann"]),
    ],
)
def test_who_takes_part(round_of, listed, declared, names):
    files = {".verdict/contests/c.json": {"problems": ["A"], "contestants": listed}}
    files |= {".verdict/players.json": declared} if declared else {}
    assert [each.name for each in round_of(files).survey.contestants] == names


def test_both_layouts_coexist(round_of):
    files = {".verdict/contest.json": {"id": "old", "problems": ["A"]}}
    files[".verdict/contests/new.json"] = {"title": "New", "problems": ["A"]}
    assert [round_of(files, name).contest.title for name in ("old", "new")] == ["old", "New"]
    with pytest.raises(InputError, match="several contests; choose with --contest: new, old"):
        round_of(files)


@pytest.mark.parametrize(
    ("contest", "cause"),
    [
        ({"id": "other"}, "differs from its file name"),
        ({"problems": []}, "has no problems"),
        ({"problems": ["A", "A"]}, "twice"),
        ({"problems": ["Z"]}, "no .verdict/problems/Z/problem.json"),
        ({"problems": ["A"], "contestants": ["ann", "ann"]}, "twice"),
        ({"problems": ["A"], "contestant": []}, "did you mean 'contestants'"),
        ({"problems": ["A"], "contestants": [{"id": "x", "folder": "../x"}]}, "outside the workspace"),
        ("{", "c.json: line 1"),
    ],
)
def test_a_faulty_contest_is_named(round_of, contest, cause):
    with pytest.raises(InputError, match=cause):
        round_of({".verdict/contests/c.json": contest})
