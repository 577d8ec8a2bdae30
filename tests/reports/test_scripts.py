"""Names in other scripts are drawn with a font that has them, or the build stops. No box is ever published."""

import json
import shutil

import pytest

from sitegen.errors import InputError
from sitegen.output import fonts
from tests.reports import boards
from tests.reports.boards import Pdf, Pictures, jobs, publish

NAMES = {"aster": "心语助手 2", "birch": "رفيق (تجريبي)", "cedar": "सहायक Mini"}
MODELS = {model: {"name": name} for model, name in NAMES.items()}


def test_a_pdf_has_every_letter(tmp_path):
    """Typst refuses to write PDF/UA with a letter that it cannot draw."""
    report = Pdf(jobs(publish(tmp_path, models=MODELS))["report"])
    assert report.claims_ua
    assert "心语助手" in report


@pytest.mark.parametrize(("old", "new"), [("语", "雨"), ("ف", "ق"), ("स", "म")])
def test_a_line_that_mixes_scripts_draws_each(tmp_path, old, new):
    """Boxes would look the same for both spellings."""
    make = Pictures(publish(tmp_path, models={"aster": {"name": " ".join(NAMES.values())}})).card("aster").make
    source, data, *rest = make.args
    assert make() != make.func(source, data.replace(old, new), *rest)


def test_a_name_over_waves_is_whole_and_keeps_its_bracket(tmp_path):
    publish(tmp_path, models=MODELS, series="s", date="2026-01")
    (tmp_path / "results/demo").rename(tmp_path / "results/earlier")
    picture = json.loads(Pictures(publish(tmp_path, series="s")).chart("waves").make.args[1])["picture"]
    measure = fonts.Fonts(tmp_path).width
    beside_plot = [label for label in picture["labels"] if label[0] > picture["width"] / 2]
    for name in (NAMES["aster"], f"\u2068{NAMES['birch']}\u2069"):
        [(x, _y, _text, points, *_)] = [label for label in beside_plot if label[2] == name]
        assert x + measure(name) * points <= picture["width"]


def test_without_the_extra_the_build_stops_and_a_publishers_font_mends_it(tmp_path, monkeypatch):
    arabic = fonts.Fonts(tmp_path).for_text("ر")[-1].path
    monkeypatch.setattr(fonts, "EXTRA", ("not_installed",))
    site = publish(tmp_path, models={"birch": MODELS["birch"]})
    with pytest.raises(InputError) as caught:
        jobs(site)
    [problem] = caught.value.problems
    assert "رفيق" in problem.cause and "pip install" in problem.fix
    (tmp_path / "templates/fonts").mkdir(parents=True)
    shutil.copy(arabic, tmp_path / "templates/fonts")
    assert Pdf(jobs(boards.load(tmp_path))["birch"]).claims_ua


def test_greek_and_cyrillic_need_no_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "EXTRA", ())
    assert "Берёза Σημύδα" in Pdf(jobs(publish(tmp_path, models={"birch": {"name": "Берёза Σημύδα"}}))["birch"])


def test_a_file_that_is_no_font_is_named(tmp_path):
    (tmp_path / "templates/fonts").mkdir(parents=True)
    (tmp_path / "templates/fonts/broken.ttf").write_bytes(b"not a font")
    with pytest.raises(InputError) as caught:
        jobs(publish(tmp_path, models=MODELS))
    assert caught.value.problems[0].file == "templates/fonts/broken.ttf"
