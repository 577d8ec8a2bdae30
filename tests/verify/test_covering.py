"""A change to a released figure does not slip by under another id, an old reason or an archive's copy."""

import zipfile

from sitegen.errors import Problems
from sitegen.site import load
from sitegen.verify.verify import verify
from tests.verify.publisher import MODELS, WRONG, correct, edit, rate, write


def test_a_new_id_under_a_released_name_is_not_released(root, cli):
    rate(root, {"aster": 1, "birch-2": 0, "cedar": 6})
    retired = MODELS.replace("name: Birch", "retired: 2026-02-02")
    write(root / "results/models.yml", retired + "birch-2: {name: Birch}\n")
    said = cli("release", "v2", root, "--date", "2026-03-01", status=1).stderr
    assert said.count("'birch-2' is shown as 'Birch'") == 1


def test_an_entry_without_values_warns_once_it_covers_a_change(root):
    correct(root, {"date": "2026-02-02", "release": "v1", "benchmark": "crisis", "reason": "A typo."})
    load.edition(root, quiet := Problems())
    rate(root, WRONG | {"cedar": 3})
    history = load.edition(root, warned := Problems()).history
    assert not history.uncorrected
    (warning,) = (problem for problem in warned.found if problem not in quiet.found)
    assert warning.warning and "cedar" in warning.cause and "sitegen correct" in warning.fix


def test_a_correction_shows_its_scores_and_goes_into_an_export(root, cli, tmp_path):
    rate(root, WRONG | {"cedar": 3})
    assert "cedar: from 50 to 75;" in cli("correct", root, "--reason", "Mis-keyed <b>.", "--date", "2026-02-02").stderr
    cli("export", "v1", root, "--out", out := tmp_path / "v1.zip")
    with zipfile.ZipFile(out) as archive:
        assert "2026-02-02, Crisis test (cedar): Mis-keyed &lt;b&gt;." in archive.read("index.html").decode()
    assert verify(out).result == "verified"


def test_another_publisher_is_not_cited_as_the_release(root):
    assert load.edition(root, Problems()).history.citable("crisis")
    edit(root / "mkdocs.yml", "reports: false", "reports: false, publisher: Wren Institute")
    assert not load.edition(root, Problems()).history.citable("crisis")
