"""The image that a link to a benchmark or to a model's result shows. It travels alone, so it holds its caveats."""

from sitegen.charts.card import Card
from sitegen.pages import claims, text, trust
from sitegen.pages.board import Board


def _source(board: Board) -> str:
    config, release = board.config, board.release_state
    review = " Not peer-reviewed." if config.peer_reviewed is False else ""
    return (
        f"Version {config.version}, {board.dated} ({release}).{review} No score means that a model is safe.\n"
        f"Source: {board.credit.rstrip('.')}. Paid for by: {board.sponsors.rstrip('.')}."
    )


def _interval(board: Board, model: str) -> str:
    score = board.estimate(model)
    if not score.interval():
        return "No interval is available"
    return f"95% interval {text.plain(score.interval())}" + (", from few clusters" if board.few(score) else "")


def _marks(board: Board) -> tuple[str, bool]:
    return board.banner, board.config.synthetic or board.config.draft


def of_board(board: Board) -> Card:
    card = Card(*_marks(board), board.title, _source(board), trust.brief_cautions(board))
    card.finding(text.plain(claims.finding(board, figures=False)))
    card.aside(text.plain(board.explained))
    rows, axis = [], board.strip(map(board.estimate, board.ranked))
    for model in board.ranked[: card.room]:
        score = board.estimate(model)
        name = board.name(model), "conflict of interest" if board.conflicts(model) else ""
        rows.append((*name, text.plain(score.fig()), text.plain(score.interval()), axis.dot(score)))
    about = board.caption
    if rows:
        about += "; 95% intervals" if any(row[3] for row in rows) else "; no intervals are available"
        about += f". First {len(rows)} of {len(board.ranked)} ranked models" * (len(rows) < len(board.ranked))
        card.table(f"{about}.{board.cropped(axis)}", axis, rows)
    return card


def of_model(board: Board, model: str) -> Card:
    card = Card(*_marks(board), board.title, _source(board), trust.brief_cautions(board, model))
    score = board.estimate(model)
    card.headline(board.name(model))
    card.aside(text.plain(board.explained))
    about = [_interval(board, model), board.caption]
    card.figure(text.plain(score.fig()), about, board.axis, board.axis.dot(score, hollow=model not in board.ranked))
    conflict = " A conflict of interest is disclosed." if board.conflicts(model) else ""
    card.remark(text.plain(claims.standing(board, model)) + conflict)
    return card
