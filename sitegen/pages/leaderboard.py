"""A benchmark's front page, and the page of each of its models."""

from typing import Any

from sitegen.config.benchmark import Run
from sitegen.pages import addresses, breakdown, citing, claims, overview, text, timeline, trust
from sitegen.pages.board import Board
from sitegen.pages.site import Site


def add(site: Site, board: Board) -> None:
    table = overview.leaderboard(board)
    exhibits = [overview.by_slice(board, "risk"), overview.by_axis(board), *timeline.exhibits(site, board)]
    risk, axes, *history = (site.chart(board, exhibit) for exhibit in exhibits)
    findings = {
        level: (claims.at_level(board, level), claims.basis(board, level))
        for level in board.slices.get("risk", [])
        if len(board.standings("risk", level)) > 1
    }
    cautions = trust.cautions(board)
    description = " ".join(
        filter(None, [board.banner, board.config.summary, text.plain(claims.finding(board, figures=False))])
    )
    site.page(
        board.address,
        "leaderboard.html",
        board.title,
        description=description,
        findable=_covers(board),
        head=citing.head(site, board, board.address, description),
        board=board,
        table=site.chart(board, table) or table,
        risk=risk,
        axes=axes,
        history=list(filter(None, history)),
        waves=timeline.waves(site, board),
        findings=findings,
        cautions=cautions,
        limits=claims.limits(board),
        citation=citing.citation(site, board),
    )
    site.standalone(f"{board.address}embed/", "embed.html", board=board, table=table, cautions=cautions)
    for model in board.models:
        _model(site, board, model)


def _covers(board: Board) -> str:
    lists = {board.label(name): list(map(board.label, levels[:30])) for name, levels in board.slices.items()}
    lists |= {"Axes": list(map(board.axis_name, board.axes)), "Paid for by": [board.sponsors]}
    return " ".join(f"{name}: {', '.join(names).removesuffix('.')}." for name, names in lists.items() if names)


def _run(board: Board, model: str) -> dict[str, str | None]:
    config = board.config
    run = config.run.model_copy(update=config.runs.get(model, Run()).model_dump(exclude_none=True))
    judges = None if config.judges is None else ", ".join(map(board.name, config.judges)) or "No model judge"
    return {
        "Exact model id": run.model_id,
        "Settings": run.settings,
        "System prompt": run.system_prompt,
        "Dates": run.dates or (config.date and text.date(config.date)),
        "Judge": judges,
        "Run by": run.run_by,
    }


def _model(site: Site, board: Board, model: str) -> None:
    address = addresses.result(board.id, model)
    makers = (breakdown.slices, breakdown.axes, breakdown.decomposition, breakdown.labels, breakdown.rivals)
    charts: dict[str, Any] = {make.__name__: site.chart(board, make(board, model)) for make in makers}
    description = f"{board.banner} How {board.name(model)} scored on {board.config.title}, {board.dated}.".strip()
    site.page(
        address,
        "result.html",
        f"{board.name(model)} on {board.title}",
        description=description,
        head=citing.head(site, board, address, description, model),
        board=board,
        model=model,
        score=board.estimate(model),
        standing=claims.standing(board, model),
        neighbours={kind: list(map(board.name, others)) for kind, others in claims.neighbours(board, model).items()},
        extremes=breakdown.extremes(board, model),
        cautions=trust.cautions(board, model),
        checks=trust.about_model(board, model),
        quotes=claims.quotes(board, model),
        replies=[reply for reply in board.config.replies if reply.model == model],
        run=_run(board, model),
        **charts,
    )
