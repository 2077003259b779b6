"""Unpacking a download, and laying out the files that a notebook may read."""

import pytest
from classwork import zipped

from snl.classroom import downloads
from snl.classroom.downloads import lay_out, read_download


@pytest.fixture
def unpack(tmp_path):
    def unpack(data):
        (tmp_path / "export.zip").write_bytes(data)
        (tmp_path / "scratch").mkdir(exist_ok=True)
        files = read_download(tmp_path / "export.zip", tmp_path / "scratch", set())
        return {str(file.name): file for file in files}

    return unpack


def test_names_in_a_zip_lead_only_downwards_and_keep_their_accents(unpack, tmp_path):
    names = [
        "../a",
        "/b",
        "c\\..\\d",
        "Zo??/e",
        "__MACOSX/._a",
        "f/.ipynb_checkpoints/g",
        "h/",
        "..",
    ]
    data = zipped(dict.fromkeys(names, "")).replace(b"Zo??", "Zoë".encode())
    assert [*unpack(data)] == ["a", "b", "c/d", "Zoë/e"]
    assert {path.name for path in tmp_path.iterdir()} == {"export.zip", "scratch"}


def test_a_zip_past_the_limits_costs_only_itself(unpack, monkeypatch):
    monkeypatch.setattr(downloads, "INNER", (3, 1))
    big, half = (zipped({"a": bytes(size)}) for size in (1_000_001, 600_000))
    inner = {"big.zip": big, "many.zip": zipped(dict.fromkeys("abcd", ""))}
    inner |= {"two.zip": zipped({"1.zip": half, "2.zip": half}), "fine.ZIP": half}
    files = unpack(zipped(inner))
    refused = [name for name, file in files.items() if "over 3 files or 1 MB" in file.problem]
    assert refused == ["big.zip", "many.zip", "two.zip/2.zip"]
    assert files["fine.ZIP/a"].stored.stat().st_size == 600_000
    monkeypatch.setattr(downloads, "WHOLE", (3, 1))
    with pytest.raises(ValueError, match="zip cannot be unpacked: it holds over 3 files"):
        unpack(zipped(inner))


def test_a_flat_downloads_files_get_back_the_names_that_the_code_uses(unpack, tmp_path):
    names = ["1_n.txt", "2_03.ipynb", "2_my_n.txt", "2_n.txt", "2_helper.py", "2_my_random.py"]
    files = unpack(zipped({f"alee_{name}": name for name in names}))
    code = "import random\nimport helper\nopen('../data/n.txt'), open('../../../n.txt')"
    folder = lay_out(files["alee_2_03.ipynb"], 1, [*files.values()], code, {}, tmp_path / "run")
    assert (folder / "../data/n.txt").read_text() == "2_n.txt"
    assert [path.name for path in folder.iterdir()] == ["helper.py"]
    assert not (tmp_path / "n.txt").exists()


def test_canvas_numbers_a_second_upload_before_its_first_dot(unpack, tmp_path):
    names = ("a_7_games.week1.txt", "a_8_games-1.week1.txt", "a_9_m-1.ipynb")
    files = unpack(zipped({name: name for name in names}))
    folder = lay_out(
        files[names[2]], 1, [*files.values()], "'games.week1.txt'", {}, tmp_path / "run"
    )
    assert (folder / "games.week1.txt").read_text() == names[1]


def test_a_second_upload_reads_its_own_data_by_a_path_in_parts(unpack, tmp_path):
    files = unpack(zipped({name: name for name in ("a_7_n.txt", "a_8_n-1.txt", "a_9_m-1.ipynb")}))
    code = 'Path("data") / "n.txt"'
    folder = lay_out(files["a_9_m-1.ipynb"], 1, [*files.values()], code, {}, tmp_path / "run")
    assert (folder / "data/n.txt").read_text() == "a_8_n-1.txt"
