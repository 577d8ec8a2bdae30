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
