"""What counts as a change to a released estimate."""

import pytest

from sitegen.record.changes import moved
from sitegen.scoring.schema import finish

OLD = {"model": "aster", "measure": "score", "value": 57.0, "low": 48.0, "high": 65.0}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ([OLD], [OLD], []),
        ([OLD], [OLD | {"value": 57.000001}], []),
        ([OLD], [OLD, OLD | {"model": "birch"}, OLD | {"axis": "empathy"}], []),
        ([OLD | {"low": None}], [OLD], []),
        ([OLD], [OLD | {"value": 57.001}], ["aster"]),
        ([OLD], [OLD | {"high": 66.0}], ["aster"]),
        ([OLD], [OLD | {"value": None}], ["aster"]),
        ([OLD, OLD | {"model": "birch"}], [OLD], ["birch"]),
    ],
)
def test_only_a_released_value_or_interval_can_change(old, new, changed):
    assert list(moved(finish("estimates", old), finish("estimates", new), str)["model"]) == changed
