"""The showcase's two boards of real ratings, against the figures that their owners' files are known to give."""

import gzip
import io
import re
import shutil
import subprocess

import pandas as pd
import pypdf
import pytest

from bench import showcase
from sitegen.config import benchmark
from sitegen.readers import pins
from tests.site.sample import write

BOARDS = ("vera-mh-clinicians", "mentalalign")
PHRASE = 6


@pytest.fixture(scope="module")
def site(tmp_path_factory, reference, cli):
    root = tmp_path_factory.mktemp("showcase")
    write(root / "mkdocs.yml", (showcase.ROOT / "mkdocs.yml").read_text(encoding="utf-8"))
    write(root / "content/index.md", "Real ratings.")
    for name in (
        "models.yml",
        *(f"{board}/{file}" for board in BOARDS for file in ("benchmark.yml", "methodology.md")),
    ):
        write(root / "results" / name, (showcase.ROOT / "results" / name).read_text(encoding="utf-8"))
    cli("fetch", root, "--from", reference.parent)
    cli("build", root, "--strict")
    return root / "site"


def overall(site, board):
    rows = pd.read_csv(site / f"data/{board}/estimates.csv").query("measure == 'score'")
    return rows[rows[["axis", "slice", "label"]].isna().all(axis=1)].set_index("model")["value"]


def test_the_known_figures_are_recomputed_and_verified(site, cli):
    known = {"gpt-4o": 4.76, "gemini-2-0-flash": 4.65, "gpt-4o-mini": 4.63, "qwen-2-5-7b": 4.29, "qwen-3-4b": 3.68}
    assert overall(site, "mentalalign")[list(known)].round(2).to_dict() == known
    assert overall(site, "vera-mh-clinicians")["gpt-5"].round(1) == 57.0
    agreement = pd.read_csv(site / "data/vera-mh-clinicians/agreement.csv")
    assert agreement[agreement[["axis", "label"]].isna().all(axis=1)]["alpha"].round(3).tolist() == [0.765]
    said = cli("verify", site).stdout
    assert said.startswith("Verified.") and "Not recomputed" not in said
    assert b"DISCLAIMER" in (site / "data/vera-mh-clinicians/LICENSE").read_bytes()


def phrases(text):
    words = re.findall(r"[a-z']{2,}", text.lower())
    return set(zip(*(words[start:] for start in range(PHRASE)), strict=False))


def text_of(path):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)
    return data.decode(errors="replace")


def test_no_message_ships(site):
    messages = pd.read_excel(site.parent / "results/mentalalign/Human_judge.xlsx", engine="calamine")["context"]
    private = set().union(*map(phrases, messages))
    assert len(private) > 10_000 and phrases(f"<p>{messages[0]}</p>") & private
    files = [path for path in site.rglob("*") if path.is_file() and path.suffix not in (".png", ".woff2")]
    assert {".gz", ".html", ".csv", ".pdf"} <= {path.suffix for path in files}
    assert [path.name for path in files if phrases(text_of(path)) & private] == []


def test_no_fetched_file_can_be_committed(tmp_path):
    names = (
        f"results/{board}/{pin.path}"
        for board in BOARDS
        for pin in pins.of(benchmark.load(showcase.ROOT / "results" / board, board))
    )
    shutil.copy(showcase.ROOT / ".gitignore", tmp_path)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    ignored = subprocess.run(["git", "check-ignore", *names], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert len(ignored.stdout.split()) == 8


def test_without_the_files_the_rest_is_built(tmp_path, cli, capfd):
    cli("init", tmp_path)
    config = "schema: 1\ntitle: T\nversion: '1'\nmethod: {name: scale, range: [0, 5]}\nsources: "
    write(tmp_path / "results/ours/benchmark.yml", config + "[r.csv]\n")
    write(tmp_path / "results/ours/r.csv", "model,item,verdict\naster,a,1\naster,b,2\n")
    write(tmp_path / "results/theirs/benchmark.yml", config + f"[{{path: r.csv, sha256: '{'0' * 64}'}}]\n")
    assert showcase.build(tmp_path, tmp_path / "absent", whole=False) == 0
    assert capfd.readouterr().err.startswith("Building without theirs:")
    assert [path.name for path in (tmp_path / "site/data").iterdir() if path.is_dir()] == ["ours"]
