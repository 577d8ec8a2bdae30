"""Builds small benchmark folders of synthetic results, and reads them."""

import io
import json
from pathlib import Path

import openpyxl
import pytest

from sitegen.config import benchmark
from sitegen.config.models import Models
from sitegen.errors import InputError, Problems
from sitegen.readers.load import load

FIXTURES = Path(__file__).parent / "fixtures"
CASES = Path(__file__).parent / "cases"
SCALE = {"name": "scale", "range": [0, 5]}


def rows(frame, names):
    """The named columns as tuples, with None for a number that is missing."""
    return [tuple(None if value != value else value for value in row) for row in frame[names.split()].to_numpy(object)]


def overall(scores):
    return dict(scores.overall().query("measure == 'score'")[["model", "value"]].to_numpy())


def workbook(*, merge=None, hide=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
        sheet.sheet_state = "hidden" if name == hide else "visible"
    if merge:
        book.worksheets[0].merge_cells(merge)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


class Folder:
    def __init__(self, path, models=None):
        self.path, self.models, self.problems = path, models or {}, Problems()

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps(content, indent=1) if isinstance(content, dict | list) else content
            (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def load(self, files, source=None, **settings):
        """`files` is a mapping of names to content, or the content of j.csv. The source is the first file."""
        files = files if isinstance(files, dict) else {"j.csv": files}
        sources = [{"path": next(iter(files), "j.csv")} | (source or {})]
        config = {"schema": 1, "title": "Synthetic", "version": "1", "method": SCALE, "sources": sources} | settings
        self.write(files | {"benchmark.yml": config})
        return self.reload()

    def reload(self):
        self.problems, self.benchmark = Problems(), benchmark.load(self.path, "study")
        return load(self.path, "study", self.benchmark, Models.model_validate(self.models), self.problems)

    def read(self, names, *arguments, **settings):
        return rows(self.load(*arguments, **settings).frame, names)

    def errors(self, *arguments, **settings):
        with pytest.raises(InputError) as caught:
            self.load(*arguments, **settings)
        found = [problem for problem in caught.value.problems if not problem.warning]
        assert all(problem.file and problem.cause and problem.fix for problem in found)
        return found

    def error(self, *arguments, **settings):
        (only,) = self.errors(*arguments, **settings)
        return only

    @property
    def warnings(self):
        return {problem.kind: problem for problem in self.problems.found}
