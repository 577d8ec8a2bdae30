"""The statements that a publisher's own template is given. The built-in ones print only some of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from markupsafe import Markup

from sitegen.compose import legacy
from sitegen.compose.output import Job
from sitegen.compose.site import Site
from sitegen.findings.edition import Edition
from sitegen.model.exhibit import Exhibit
from sitegen.model.text import Said, Text


def _within(value: Any) -> Iterator[str]:
    """The HTML of each statement."""
    if isinstance(value, Said) or (isinstance(value, Markup) and "data-says" in value):
        yield value.__html__()
    elif isinstance(value, Text | Mapping | list | tuple):
        inner = value.parts if isinstance(value, Text) else value.values() if isinstance(value, Mapping) else value
        yield from (html for each in inner for html in _within(each))
    elif is_dataclass(value):
        if isinstance(value, Exhibit) and value.statement:
            yield Said(value.statement.kind, value.title).__html__()
        yield from _within([getattr(value, field.name) for field in fields(value)])


class Offering(Site):
    """Keeps what each template is given, to be looked through if a page turns out to differ."""

    def __init__(self, edition: Edition, start: Callable[[Job], None], *, keeps: bool) -> None:
        super().__init__(edition, start)
        self.keeps, self.given = keeps, list[tuple[str, dict[str, Any]]]()

    def render(self, template: str, **variables: Any) -> Markup:
        if self.keeps and not template.startswith(("evidence/", "charts/")):
            self.given.append((template, variables))
        return super().render(template, **variables)

    def statements(self) -> Iterator[tuple[str, str]]:
        """The address of each page, or else of its benchmark, with the HTML of what it was offered."""
        for template, variables in self.given:
            older = legacy.variables(template, {"site": self} | variables)
            address = variables.get("address") or getattr(variables.get("board"), "address", "")
            yield address, "".join(_within([variables, older]))
