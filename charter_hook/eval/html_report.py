"""Write the results of `eval` as one self-contained HTML page, escaping all text from a charter or a model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from string import Template

from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.eval.judge import Distortion, judged_lines
from charter_hook.eval.plan import Strategy
from charter_hook.eval.report import caption, rows
from charter_hook.eval.results import Results, Spread, Trial, labels, spreads
from charter_hook.files import read_bytes
from charter_hook.terminal import harmless

_ROW = 40  # pixels. Widths are percentages, so that a narrow window shrinks the bars and not the text.
_MORE, _FEWER = "more is better", "fewer is better"
_SIGNATURE = b'<meta name="generator" content="charter-hook eval">'
_HOW = {
    Strategy.REWRITE: "A model compresses the charter. Only a baseline.",
    Strategy.RANK: "A model orders, and the tool pastes.",
    Strategy.REVIEWED: "As rank, then reviewed and ordered again.",
    Strategy.OFFLINE: "A heuristic orders, and the tool pastes.",
}


def destination(typed: str) -> str:
    """Return the full path for `--html`. Refuse to overwrite any file that is not an earlier report."""
    path = os.path.realpath(typed)
    if os.path.splitext(path)[1].lower() not in (".html", ".htm"):
        raise CharterError("--html needs a file that ends in .html", "Try `--html report.html`.", path=typed)
    if os.path.exists(path) and (start := read_bytes(path, 1000)) != b"" and _SIGNATURE not in (start or b""):
        cause = "this is not a report of `charter-hook eval`, so it will not be overwritten"
        raise CharterError(cause, "Give --html another name.", path=typed)
    return path


def as_html(results: Results) -> str:
    runs = range(1, results.plan.runs + 1)
    return Template(Path(__file__).with_name("html_report.html").read_text("utf-8")).substitute(
        charter=_text(results.charter.path),
        caption=_text(caption(results)),
        problems=_notice("Incomplete", results.failures, "failed") + _notice("Notes", sorted(results.notes), "note"),
        chart=_chart(results),
        figures=_table([[_text(cell) for cell in row] for row in rows(results)], "figures"),
        critical=_critical(results) if results.critical else "",
        summaries="\n".join(_run(results, run) for run in runs),
    )


def _text(value: object) -> str:
    return escape(harmless(str(value)))


def _chart(results: Results) -> str:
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
    """Draw one bar chart as SVG, with a bar for each strategy. Its scale ends at `least` or the largest value."""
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


def _notice(title: str, lines: Iterable[str], kind: str) -> str:
    items = "".join(f"<li>{_text(line)}</li>" for line in lines)
    return f'<aside class="{kind}"><b>{title}</b><ul>{items}</ul></aside>' if items else ""


def _table(cells: list[list[str]], kind: str) -> str:
    head = "".join(f'<th scope="col">{cell}</th>' for cell in cells[0])
    body = "\n".join(
        f'<tr><th scope="row">{label}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for label, *rest in cells[1:]
    )
    return f'<div class="scroll"><table class="{kind}"><thead><tr>{head}</tr></thead>\n{body}</table></div>'


def _critical(results: Results) -> str:
    cells = [["", *results.plan.strategies]]
    for id_, harm in results.critical.items():
        label = f"<b>{_text(id_)}</b> {_text(results.charter.by_id[id_].title)}<small>{_text(harm)}</small>"
        cells.append([label, *(_shown(id_, results.of(strategy)) for strategy in results.plan.strategies)])
    return (
        "<h2>Critical decisions</h2><p>The judge chose these before it saw any summary. One that is only named, or "
        f"absent, counts as missing.</p>{_table(cells, 'critical')}"
    )


def _shown(id_: str, trials: list[Trial]) -> str:
    verdicts = (trial.verdict for trial in trials if trial.verdict)
    ways = ["absent" if id_ in each.unnamed else "named" if id_ in each.missing else "stated" for each in verdicts]
    marks = (
        f'<span class="{way}">{way}{f" ×{ways.count(way)}" if len(trials) > 1 else ""}</span>'
        for way in ("stated", "named", "absent")
        if way in ways
    )
    return "".join(marks) or "-"


def _run(results: Results, run: int) -> str:
    cards = "\n".join(_card(trial) for trial in results.trials if trial.run == run)
    grid = f'<div class="cards">{cards}</div>'
    if results.plan.runs == 1:
        return grid
    return f"<details{' open' if run == 1 else ''}><summary>Run {run}</summary>{grid}</details>"


def _card(trial: Trial) -> str:
    written, verdict = trial.written, trial.verdict
    parts = [f"<h3>{trial.strategy}</h3><small>{_HOW[trial.strategy]}</small>"]
    if trial.failure:
        parts.append(
            f'<aside class="failed"><b>{"Not judged" if written else "Failed"}:</b> {_text(trial.failure)}</aside>'
        )
    lines = []
    if written:
        parts.append(f"<p>{len(written.text):,} characters of {trial.budget:,}</p>")
        parts += [f"<p><b>Invented ids:</b> {_text(', '.join(written.invented))}</p>"] if written.invented else []
        for number, line in enumerate(judged_lines(written.text), 1):
            lines.append(_line(line, [d for d in verdict.distortions if d.line == number] if verdict else []))
    if verdict:
        only_named = [id_ for id_ in verdict.missing if id_ not in verdict.unnamed]
        parts.append(f"<p><b>Score {verdict.score:g}.</b> {_text(verdict.comment)}</p>")
        parts.append(f"<p><b>Distortions:</b> {verdict.count('HIGH')} HIGH, {verdict.count('LOW')} LOW</p>")
        for label, ids in (("Critical, only named", only_named), ("Critical, absent", verdict.unnamed)):
            parts.append(f"<p><b>{label}:</b> {_text(', '.join(ids) or 'none')}</p>")
    return f'<article class="{trial.strategy}"><header>{"".join(parts)}</header><ol>{"".join(lines)}</ol></article>'


def _line(line: str, distortions: list[Distortion]) -> str:
    findings = "".join(
        f'<p class="finding"><b>{each.severity} · {_text(each.id or "no entry")}</b> {_text(each.reason)}</p>'
        for each in distortions
    )
    worst = f' class="{distortions[0].severity.lower()}"' if distortions else ""
    return f'<li{worst}><div dir="auto">{_text(line)}</div>{findings}</li>\n'
