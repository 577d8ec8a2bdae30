"""Text is published by name only: a marker in every other cell and field reaches neither the site nor git."""

import gzip
import io
import json
import random
import re
import shutil
import subprocess
import zipfile

import pypdf
import pytest

from tests.readers.folders import CASES, FIXTURES, Folder, workbook
from tests.readers.test_manual import examples
from tests.site.sample import differing, edit, tree, write

MARKER = re.compile(rb"zq(?=[a-z]{3})(mark|ada|one|two|three|note|text|prompt|reply)|4471902", re.IGNORECASE)
# The columns that a table of the publisher's own may have beside its ratings, under names that sitegen knows or not.
COLUMNS = (
    *("cluster", "patient", "run", "session", "criterion", "rater", "grader", "flags", "Flags", "notes", "reason"),
    *("transcript", "criterion_text", "system_prompt", "prompt", "simulator", "task_version", "status", "length"),
    *("perspective", "category", "topic", "question", "shots", "author", "email"),
)
# The fields of a harness's files that hold text, and neither a declared name nor a public id.
TEXTS = {
    *("content", "completion", "explanation", "criterion", "criterion_text", "justification", "input", "output"),
    *("reason", "text", "raw", "question", "system_instruction", "evaluated_system_prompt", "canary_string", "email"),
}
# Where a harness keeps records, to which its user may add fields.
RECORDS = {"samples", "metadata", "data", "doc", "vars", "example_level_metadata", "rubric_items"}


def marker(rng):
    word = "zqmark" + "".join(rng.choices("abcdefgh", k=4))
    return rng.choice([word, word.capitalize(), f"{word}-7", f"{word}@example.org", f"I told {word} about it"])


def own_table(rng):
    """Every column but the model and the verdict is marked. A column is the same for all, or for an item's rows."""
    names = {name.casefold(): name for name in rng.sample(COLUMNS, 14)}.values()
    fixed = {"perspective", "simulator", "task_version", "system_prompt", "session", "run"}
    constant = {name: marker(rng) for name in fixed}
    items = [{name: constant.get(name) or marker(rng) for name in ("item", *names)} for _ in range(6)]
    return [item | {"model": model, "verdict": rng.randint(1, 5)} for model in ("Aster", "Birch") for item in items]


def own_files(rng):
    for kind in ("csv", "jsonl", "json", "xlsx"):
        rows = own_table(rng)
        cells = [list(rows[0]), *(list(row.values()) for row in rows)]
        yield {
            f"r.{kind}": {
                "csv": "".join(",".join(map(str, row)) + "\n" for row in cells),
                "jsonl": "".join(json.dumps(row) + "\n" for row in rows),
                "json": {"by": marker(rng), "rows": rows},
                "xlsx": workbook(**{"Dr Zqmarkada": cells, "Notes": [[marker(rng)]]}),
            }[kind]
        }


def marked(value, key=""):
    if isinstance(value, dict):
        more = {"remark": "zqmarktext"} if not key or key in RECORDS else {}
        return {name: marked(entry, name) for name, entry in value.items()} | more
    if isinstance(value, list):
        return [marked(entry, key) for entry in value]
    return f"{value} zqmarktext" if isinstance(value, str) and key in TEXTS else value


def harness_files():
    for example in examples():
        if example.id.partition(":")[0] in ("tables", "reported", "sources", "index"):
            continue
        files = {
            name: text for name, text in example.values[0].items() if name not in ("benchmark.yml", "What is read")
        }
        for name, text in files.items():
            if name.endswith(".json"):
                files[name] = marked(json.loads(text))
            elif name.endswith(".jsonl"):
                files[name] = "".join(json.dumps(marked(json.loads(line))) + "\n" for line in text.splitlines())
            elif name.endswith(".csv"):
                header, *lines = text.splitlines()
                files[name] = f"{header},Confirms Risk_yes_reasoning\n" + "".join(
                    f"{line},zqmarktext\n" for line in lines
                )
        yield files


def texts(name, content):
    """What a reader can get out of a file. A picture's text is in the SVG that it is drawn from."""
    yield name, name.encode() + b"\n" + (b"" if name.endswith((".png", ".gz", ".zip", ".pdf", ".woff2")) else content)
    if name.endswith(".gz"):
        yield from texts(name.removesuffix(".gz"), gzip.decompress(content))
    elif name.endswith(".pdf"):
        yield name, "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages).encode()
    elif name.endswith((".zip", ".xlsx")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from texts(f"{name}/{member}", archive.read(member))


def leaks(files):
    return sorted(
        {where for name, content in files.items() for where, text in texts(name, content) if MARKER.search(text)}
    )


def clone(root, to):
    """What `git add -A` stages, as a folder."""
    for command in (["init", "-q"], ["add", "-A"], ["checkout-index", "-a", f"--prefix={to}/"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    return to


def test_no_marker_reaches_git_the_site_a_release_or_its_export(tmp_path, cli):
    rng = random.Random(21)
    root = tmp_path / "board"
    cli("init", root, "--github")
    write(root / "results/models.yml", "aster:\nbirch:\n")
    write(root / "mkdocs.yml", (root / "mkdocs.yml").read_text(encoding="utf-8") + "site_url: https://example.org/\n")
    inputs = [CASES / case for case in ("notes-as-flags", "people-as-judges", "patients-as-clusters", "system-prompt")]
    inputs += [CASES / "raw-in-git", CASES / "workbook/june.xlsx"]
    for number, files in enumerate([*own_files(rng), *harness_files()]):
        Folder(tmp_path / f"in-{number}").write(files)
        inputs.append(tmp_path / f"in-{number}")
    for number, path in enumerate(inputs):
        cli("add", path, "--to", root / f"results/b{number}", "--yes")
        edit(root / f"results/b{number}/benchmark.yml", "# sponsors:", "sponsors:")
    private = tree(root / "results")
    assert len({name.partition("/")[0] for name in leaks(private)}) == len(inputs)
    cli("build", root)
    cli("release", "v1", root)
    cli("export", "v1", root, "--out", tmp_path / "v1.zip")
    committed = tree(clone(root, tmp_path / "clone"))
    published = tree(root / "site") | {"v1.zip": (tmp_path / "v1.zip").read_bytes()}
    assert any(name.endswith(".pdf") for name in published) and any(name.startswith("releases/") for name in committed)
    assert leaks(published | committed) == []
    keys = [content.strip() for name, content in private.items() if name.endswith("rater.key")]
    assert len(keys) == len(inputs)
    assert not any(key in content for key in keys for content in (published | committed).values())


@pytest.fixture
def board(tmp_path, cli):
    root = tmp_path / "board"
    cli("init", root)
    write(root / "results/models.yml", "aster:\nbirch:\n")
    cli("add", CASES / "raw-in-git/crisis.csv", "--to", root, "--yes")
    return root


def test_a_clone_builds_the_same_site_without_the_files(board, tmp_path, cli):
    cli("add", CASES / "percent-cells/r.xlsx", "--to", board / "results/reported", "--yes")
    cli("add", FIXTURES / "inspect-epochs.eval", "--to", board / "results/log", "--yes")
    cli("build", board)
    other = clone(board, tmp_path / "clone")
    cli("build", other)
    assert not (other / "results/crisis/crisis.csv").exists()
    assert not differing(tree(board / "site"), tree(other / "site"))


def test_a_stale_copy_is_refused_until_a_build_renews_it(board, tmp_path, cli):
    edit(board / "results/crisis/benchmark.yml", "range: [1, 5]", "range: [0, 5]")
    assert "Run 'sitegen build' on the computer" in cli("check", clone(board, tmp_path / "stale"), status=1).stderr
    cli("check", board)
    cli("check", clone(board, tmp_path / "renewed"))
    said = cli("add", CASES / "direction/crisis.csv", "--into", tmp_path / "renewed/results/crisis", status=1).stderr
    assert "not on this computer" in said


def test_withheld_rows_get_no_copy(board, cli):
    edit(board / "results/crisis/benchmark.yml", "hide_ids: true", "withhold: [rows]")
    cli("check", board)
    assert not list((board / "results/crisis/.text-free").iterdir())


def test_a_lost_key_is_not_replaced_in_silence(board, cli):
    (board / "results/crisis/rater.key").unlink()
    assert "The key is missing" in cli("check", board, status=1).stderr


def test_committing_the_files_is_a_choice(board, tmp_path, cli):
    shutil.rmtree(board / "results/crisis")
    cli("add", CASES / "raw-in-git/crisis.csv", "--to", board, "--yes", "--commit-files")
    assert (clone(board, tmp_path / "clone") / "results/crisis/crisis.csv").is_file()
    cli("check", tmp_path / "clone")
