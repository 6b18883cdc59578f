"""The report's chart: a panel a figure, with a bar for each strategy's mean and a whisker for its range."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

from charter_hook.charter.model import Status
from charter_hook.evaluation.design import Strategy
from charter_hook.evaluation.figures import Spread, labels, spreads
from charter_hook.evaluation.results import Results

_ROW = 40  # pixels. Widths are percentages, so that a narrow window shrinks the bars and not the text.
_MORE, _FEWER = "more is better", "fewer is better"


def chart(results: Results) -> str:
    names, critical = labels(results), len(results.critical)
    columns = {strategy: spreads(results, strategy) for strategy in results.plan.strategies}
    if any(trial.verdict for trial in results.trials):
        panels = [("score", _MORE, 10), ("high", _FEWER, 1), ("missing", _FEWER, critical)]
        panels.append(("unnamed", _FEWER, critical))
    else:
        panels = [("decisions", _MORE, len(results.ids(Status.ACCEPTED))), ("quoted", _MORE, 1)]
        panels += [("over_budget", _FEWER, 1), ("invented", _FEWER, 1)]
    return "\n".join(
        _panel(names[key], hint, {strategy: column[key] for strategy, column in columns.items()}, least)
        for key, hint, least in panels
    )


def _panel(title: str, hint: str, bars: Mapping[Strategy, Spread | None], least: float) -> str:
    """The scale runs from zero to `least`, or to the largest value."""
    top = max([least, *(spread.max for spread in bars.values() if spread)])
    shapes = []
    for row, (strategy, spread) in enumerate(bars.items()):
        y = row * _ROW + 15
        shapes.append(f'<text y="{y}">{strategy}</text>')
        shapes.append(f'<text x="100%" y="{y}" text-anchor="end">{spread or "no figure"}</text>')
        if not spread:
            continue
        mean, low, high = (f"{100 * value / top:.1f}%" for value in spread[:3])
        shapes.append(f'<rect class="track" y="{y + 6}" width="100%" height="12"/>')
        shapes.append(f'<rect class="bar {strategy}" y="{y + 6}" width="{mean}" height="12"/>')
        if low != high:
            shapes.append(f'<line x1="{low}" x2="{high}" y1="{y + 12}" y2="{y + 12}"/>')
            shapes += [f'<line x1="{x}" x2="{x}" y1="{y + 7}" y2="{y + 17}"/>' for x in (low, high)]
    spoken = escape(f"{title}: " + "; ".join(f"{name} {spread or 'no figure'}" for name, spread in bars.items()))
    return (
        f"<figure><figcaption><b>{escape(title)}</b><small>{hint}</small></figcaption>"
        f'<svg role="img" aria-label="{spoken}" width="100%" height="{len(bars) * _ROW}">'
        f"{''.join(shapes)}</svg></figure>"
    )
