"""`sitegen init`, `add` and `schema`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitegen.cli import terminal
from sitegen.errors import InputError, Problem, suggest

if TYPE_CHECKING:
    from sitegen.drafting.draft import Added
    from sitegen.drafting.questions import Interview


def _installable(_context: click.Context, _option: click.Parameter, source: str | None) -> str | None:
    """A bare name would be fetched from an index, where it belongs to somebody else."""
    if source is not None and not re.fullmatch(r"git\+(https|ssh)://[\w.@:/+~%#=-]+|[\w.][\w.@:/+~%-]*\.whl", source):
        raise click.BadParameter("Give a git URL (git+https://HOST/PATH@TAG), or the path or URL of a wheel.")
    return source


@click.command()
@click.argument("root", metavar="DIR", type=terminal.FOLDER)
@click.option("--github", is_flag=True, help="Add a workflow that checks pull requests and deploys to GitHub Pages.")
@click.option(
    "--install-from",
    metavar="SOURCE",
    callback=_installable,
    help="The git URL or wheel from which that workflow installs sitegen.",
)
def init(root: Path, github: bool, install_from: str | None) -> None:
    """Start a publication. No file is overwritten."""
    from sitegen.site import starter

    if install_from and not github:
        raise click.UsageError("--install-from goes with --github.")
    files = starter.start(root, github=github, source=install_from or "")
    for name, written in files.items():
        terminal.say(f"{'Wrote' if written else 'Kept '} {(root / name).as_posix()}")
    if github and not install_from:
        terminal.say("Set the repository variable SITEGEN_SOURCE to sitegen's git URL or wheel.")
    if install_from and not all(files[name] for name in starter.WORKFLOW):
        terminal.say("--install-from was not used. Edit SITEGEN_SOURCE in the workflow that was kept.")
    terminal.say(f"Next, in {root}: 'sitegen add FILE...', then 'sitegen build'.")


def _benchmark_folder(given: str) -> Path:
    """An id in the publication here, or the path of a benchmark's folder."""
    from sitegen.config import benchmark, publication

    for folder in (Path(publication.RESULTS, given), Path(given)):
        if (folder / benchmark.FILE).is_file():
            return folder.resolve() if folder.name in ("", "..") else folder
    ids = sorted(path.parent.name for path in Path(publication.RESULTS).glob(f"*/{benchmark.FILE}"))
    fix = suggest(given, ids) or "Run it in a publication's folder, or give the path of the benchmark's."
    raise InputError(Problem("unknown benchmark", f"There is no benchmark {given!r}.", fix))


def _new_benchmark(files: list[Path], to: Path | None, interview: "Interview", *, commit_files: bool) -> "Added":
    from sitegen.config import publication, settings
    from sitegen.config.fields import is_device_name
    from sitegen.drafting import draft

    if to is None and not Path(settings.FILE).is_file():
        fix = "Run it in a publication's folder, or name the new folder with --to PUBLICATION/results/NAME."
        raise InputError(Problem("not a publication", f"There is no {settings.FILE} here.", fix))
    if to is None or (to / settings.FILE).is_file():
        return draft.add(files, (to or Path()) / publication.RESULTS, None, interview, commit_files=commit_files)
    to = to.resolve() if to.name in ("", "..") else to
    if is_device_name(to.name):
        raise InputError(Problem("bad id", "Windows cannot have a folder of this name.", "Choose another.", str(to)))
    return draft.add(files, to.parent, to.name, interview, commit_files=commit_files)


def _ending(added: "Added", interview: "Interview", *, is_new: bool) -> list[str]:
    lines = []
    if interview.assumed:
        lines.append("Took these suggested answers:")
        lines += [f"  {question} {answer}" for question, answer in interview.assumed.items()]
    lines += added.lines
    folder = added.folder.as_posix()
    if added.questions:
        lines.append(f'Wrote {folder}/benchmark.yml. Nothing is built until each "?" is answered:')
        lines += [f"  {question}" for question in added.questions]
        lines.append("'sitegen check' shows the line of each, and its suggested answer.")
        if is_new:
            lines.append(
                f"Or delete {folder}, and run 'add' again at a terminal, or with --yes to take the suggestions."
            )
    elif any(line.startswith("error:") for line in added.lines):
        lines.append(f"Wrote {folder}/benchmark.yml. Mend the errors above, then run 'sitegen check'.")
    else:
        lines.append(f"Wrote {folder}/benchmark.yml. If that is right, run 'sitegen build'.")
    return lines


def _date(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    from sitegen.config.fields import first_day

    try:
        return text and first_day(text).isoformat()[: len(text)]
    except ValueError:
        raise click.BadParameter("Write it like 2026-03 or 2026-03-14.") from None


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--to", metavar="DIR", type=terminal.FOLDER, help="The new folder. By default, results/NAME.")
@click.option("--into", metavar="ID", help="Add the files to this benchmark, and say if they are like for like.")
@click.option("--self-reported", is_flag=True, help="With --into: the model's own maker ran the test.")
@click.option("--wave-of", metavar="ID", help="Start the next wave of this benchmark, with its settings.")
@click.option("--date", callback=_date, help="With --wave-of: when the models were run, if the files do not say.")
@click.option("--model", metavar="NAME", help="With --into or --wave-of: the model that the files are of.")
@click.option("--yes", is_flag=True, help="Take every suggested answer.")
@click.option(
    "--commit-files", is_flag=True, help="Let git take the result files and the key. For private repositories."
)
def add(
    files: tuple[Path, ...],
    to: Path | None,
    into: str | None,
    self_reported: bool,
    wave_of: str | None,
    date: str | None,
    model: str | None,
    yes: bool,
    commit_files: bool,
) -> None:
    """Copy result files into a new benchmark, an existing one, or its next wave."""
    for wrong, message in (
        (into and (to or wave_of), "--into goes with neither --to nor --wave-of."),
        (self_reported and not into, "--self-reported goes with --into."),
        (date and not wave_of, "--date goes with --wave-of."),
        (model and not (into or wave_of), "--model goes with --into or --wave-of."),
        (commit_files and (into or wave_of), "--commit-files is for a new benchmark. Others keep their own setting."),
    ):
        if wrong:
            raise click.UsageError(message)
    from sitegen.cli import asking, likeness
    from sitegen.drafting import extending

    interview = asking.interview(yes=yes)
    if into:
        folder = _benchmark_folder(into)
        before = likeness.ScoredBoard.of(folder)
        added, unlike = extending.into(list(files), folder, model, interview, self_reported=self_reported)
        if not added.questions:
            added.lines.extend(likeness.lines(before, likeness.ScoredBoard.of(folder), unlike, "\n".join(added.lines)))
    elif wave_of:
        added = extending.wave(list(files), _benchmark_folder(wave_of), to, model, date, interview)
    else:
        added = _new_benchmark(list(files), to, interview, commit_files=commit_files)
    terminal.say("\n".join(_ending(added, interview, is_new=not into)))


@click.command()
@click.argument("name", type=click.Choice(["benchmark", "models", "disclosures", "corrections"]))
def schema(name: str) -> None:
    """Print the JSON Schema of a YAML file, for editors."""
    from sitegen.config import schemas

    click.echo(schemas.text(name).encode(), nl=False)
