"""The generated workflow's own shell steps, run on a fresh clone of a publication with two waves and a release."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

from sitegen.output import drawing as images
from tests.verify import publisher
from tests.verify.publisher import BENCHMARK, WRONG, contents, rate, read, write

PNG = images.png


def git(folder, *arguments):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *settings, *arguments], cwd=folder, check=True, capture_output=True)


def test_the_steps_check_a_submission_and_deploy_a_site_with_its_own_templates(cli, tmp_path, monkeypatch):
    # The steps draw the release's images again, so they must be real.
    monkeypatch.setattr(images, "png", PNG)
    monkeypatch.setenv("SITEGEN_CACHE", str(tmp_path / "cache"))
    root = publisher.start(tmp_path / "board", f"{BENCHMARK}series: crisis\n")
    write(root / "results/later/benchmark.yml", f"{BENCHMARK}series: crisis\n".replace("2026-01", "2026-06"))
    rate(root, WRONG | {"aster": 4}, "later")
    cli("init", root, "--github", "--install-from", "git+https://example.org/sitegen.git@v2")
    assert "self_reported" in read(root / ".github/pull_request_template.md")
    cli("release", "v1", root, "--date", "2026-07-01")
    rate(root, WRONG | {"aster": 4, "dahlia": 2}, "later")
    write(root / "templates/footer.html", "<footer>Our own</footer>")
    for left_behind in ("transcripts.csv", "raw/notes.xlsx", "results/ratings.csv", "results/.adding-x/ratings.csv"):
        write(root / left_behind, "A private note.")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Submit"], ["clone", ".", clone := tmp_path / "clone"]):
        git(root, *arguments)

    assert not [address for address, data in contents(clone).items() if b"A private note." in data]

    jobs = yaml.safe_load(read(clone / ".github/workflows/site.yml"))["jobs"]
    steps = [step for job in jobs.values() for step in job["steps"]]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    own = {"PATH": path, "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    # Installing needs the network, and has a test of its own.
    for script in (step["run"] for step in steps if "run" in step and "pip" not in step["run"]):
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=clone, env=os.environ | own, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Figures only") and "Model added: dahlia" in read(tmp_path / "summary.md")
    (upload,) = (step for step in steps if step.get("uses", "").startswith("actions/upload-pages-artifact@"))
    assert (clone / upload["with"]["path"] / "releases/v1/benchmarks/later/index.html").is_file()
