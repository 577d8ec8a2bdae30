import shutil
import subprocess
from pathlib import Path

import pytest

from tests.reports import boards


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("plain")
    return boards.publish(
        root,
        models={"aster": {"name": "Aster", "developer": "Fernhill Labs"}},
        sponsors=["Fernhill Labs"],
        licence="CC BY 4.0",
        peer_reviewed=False,
        limitations=["Only one reply is scored."],
        replies=[{"model": "birch", "date": "2026-04-01", "by": "Quillmoor AI", "text": "We have changed it."}],
    )


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    names = boards.HOSTILE
    return boards.publish(
        tmp_path_factory.mktemp("hostile"),
        models={model: {"name": name} for model, name in zip(boards.MET, names, strict=False)},
        title=" ".join(names),
        summary=names[0],
        version=names[2],
        authors=[*names, "Oak and Ash\nER  - "],
        sponsors=names[:2],
        limitations=names,
        names={"low": names[1], "high": names[3]},
    )


@pytest.fixture(scope="session")
def hebrew_font():
    """The built-in fonts have no Hebrew, and the repository holds no other font."""
    command = ["fc-list", "--format", "%{file}\n", ":lang=he:weight=80:slant=0"]
    listed = subprocess.check_output(command, text=True).splitlines() if shutil.which("fc-list") else []
    if not (found := sorted(path for path in listed if path.endswith(".ttf"))):
        pytest.skip("this machine has no font for Hebrew")
    return Path(found[0])
