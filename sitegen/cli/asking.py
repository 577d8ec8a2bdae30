"""Puts the questions of `sitegen add` to a person at a terminal."""

import sys
from typing import Any

import click

from sitegen.cli import terminal
from sitegen.drafting.questions import Interview, Question
from sitegen.errors import printable


def is_at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _prompt(question: Question) -> Any:
    terminal.say(f"\n{question.text}")
    for number, (choice, meaning) in enumerate(question.choices.items(), start=1):
        terminal.say(f"  {number}. {choice}: {meaning}" if meaning else f"  {number}. {choice}")
    for line in question.seen.splitlines():
        terminal.say(f"  {line}")
    label = "Answer" if question.suggestion is None else f"Answer [{printable(question.suggestion)}]"
    while True:
        reply = click.prompt(label, default="", show_default=False, err=True).strip()
        if reply:
            try:
                return question.parse(reply)
            except ValueError as error:
                terminal.say(str(error))
        elif question.suggestion is None:
            terminal.say("There is no safe guess for this one. Type an answer, or press Ctrl-C to add nothing.")
        else:
            return None


def interview(*, yes: bool) -> Interview:
    return Interview(_prompt if is_at_a_terminal() else None, yes=yes)
