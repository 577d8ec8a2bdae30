"""`sitegen init`, `add` and `schema`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

from sitegen.config import schemas, settings
from tests.site import sample
from tests.site.sample import tree, write

CHECKOUT = Path(__file__).parents[2]
LEAST = {"schema": 1, "title": "T", "version": 1.1, "method": "rubric", "sources": [{"path": "a.csv"}]}


def as_an_editor_reads(path):
    """YAML 1.2 has no dates."""
    return json.loads(json.dumps(yaml.safe_load(path.read_text(encoding="utf-8")), default=str))


def test_init_starts_a_publication_and_never_overwrites(tmp_path, cli):
    root = tmp_path / "crisis: board"
    write(root / "content/index.md", "Mine.")
    assert "Kept" in cli("init", root).stderr
    assert settings.load(root).site_name == "Crisis board"
    assert list((root / "results").iterdir()) == []
    assert tree(root)["content/index.md"] == b"Mine."
    assert tree(root)[".schemas/models.json"] == cli("schema", "models").stdout_bytes
    assert not (root / ".github").exists()


def test_add_drafts_a_benchmark_that_its_schema_accepts(tmp_path, cli, monkeypatch):
    sample.write_rows(tmp_path / "Crisis Replies.csv", sample.judgments())
    monkeypatch.chdir(tmp_path)
    assert "--to" in cli("add", "Crisis Replies.csv", status=1).stderr
    cli("init", ".")
    assert "24 ratings" in cli("add", "Crisis Replies.csv", "--yes").stderr
    draft = tmp_path / "results/crisis-replies/benchmark.yml"
    schema = draft.parent / draft.read_text(encoding="utf-8").splitlines()[0].partition("$schema=")[2]
    jsonschema.validate(as_an_editor_reads(draft), json.loads(schema.read_bytes()))
    assert "already exists" in cli("add", "Crisis Replies.csv", status=1).stderr


def test_the_schemas_accept_the_showcase():
    paths = [path for path in (CHECKOUT / "results").rglob("*.yml") if path.stem in schemas.SHAPES]
    assert paths
    for path in paths:
        jsonschema.validate(as_an_editor_reads(path), schemas.schema(path.stem))


@pytest.mark.parametrize(
    ("keys", "valid"),
    [
        ({"method": "mindeval2", "date": 2026, "sponsors": "Fernhill Labs", "withhold": "rows", "judges": None}, True),
        ({"method": {"name": "healthbench", "clip": "response"}, "sources": "a.csv"}, True),
        ({"method": {"name": "scale", "range": [1, 5], "axes": ["a", "b"]}, "sources": ["a.csv"]}, True),
        ({"method": {"name": "rubric", "axes": {"a": "A", "b": None, "c": {"aliases": "d"}}}}, True),
        ({"slices": {"risk": [False, 1, "high"], "language": None}}, True),
        ({"titel": "T"}, False),
        ({"method": "rubrik"}, False),
        ({"method": {"name": "rubric", "weights": {}}}, False),
        ({"sources": [{"path": "a.csv", "colums": {}}]}, False),
        ({"withhold": ["everything"]}, False),
    ],
)
def test_the_benchmark_schema(keys, valid):
    assert jsonschema.Draft202012Validator(schemas.schema("benchmark")).is_valid(LEAST | keys) == valid


@pytest.mark.parametrize("source", ["sitegen", "safety-sitegen==1.0", "git+https://example.org/x' }}", "-r x.whl"])
def test_the_workflow_is_never_told_to_install_by_name(tmp_path, cli, source):
    cli("init", tmp_path, "--github", f"--install-from={source}", status=2)
    assert tree(tmp_path) == {}


def test_a_source_for_a_workflow_that_is_kept_is_said_to_be_unused(tmp_path, cli):
    said = [cli("init", tmp_path, "--github", "--install-from", wheel).output for wheel in ("a.whl", "b.whl")]
    assert ["was not used" in each for each in said] == [False, True]


def test_the_workflow_installs_only_a_url_or_a_wheel_and_deploys_only_main(tmp_path, cli):
    cli("init", tmp_path, "--github", "--install-from", url := "git+https://example.org/sitegen.git@v1")
    workflow = yaml.safe_load((tmp_path / ".github/workflows/site.yml").read_bytes())
    assert url in workflow["env"]["SITEGEN_SOURCE"]
    assert workflow["permissions"] == {"contents": "read"}
    assert "refs/heads/main" in workflow["jobs"]["deploy"]["if"]
    steps = workflow["jobs"]["build"]["steps"]
    commands = [step.get("run") for step in steps]
    assert steps[0]["with"]["lfs"] and commands.index("sitegen fetch") < commands.index("sitegen check")
    install = next(step["run"] for step in workflow["jobs"]["build"]["steps"] if "pip" in step.get("run", ""))
    for source, status in ((url, 0), ("tools/x.whl", 0), ("sitegen", 1), ("", 1)):
        script, env = f"python() {{ :; }}\n{install}", os.environ | {"SITEGEN_SOURCE": source}
        assert subprocess.run(["bash", "-c", script], env=env, capture_output=True, check=False).returncode == status


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(tmp_path, cli):
    cli("init", tmp_path, "--github", "--install-from", "git+https://example.org/sitegen.git@v1")
    command = ["actionlint", tmp_path / ".github/workflows/site.yml"]
    linted = subprocess.run(command, capture_output=True, text=True, check=False)
    assert linted.returncode == 0, linted.stdout
