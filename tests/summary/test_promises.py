"""Promises 1, 2, 4 and 5, for any charter, budget and model reply. The charters are built from known parts."""

import json
import re
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from charter_hook.charter.read import read_charter
from charter_hook.errors import CharterError
from charter_hook.models.protocol import ModelError
from charter_hook.ranking.lock import Lock, entry_hashes, parse_lock, with_entries, with_order
from charter_hook.ranking.offline import offline_ranks
from charter_hook.ranking.prompts import read_ranking, read_review
from charter_hook.summary.entry_lines import Choice
from charter_hook.summary.escape import HANDS_OFF
from charter_hook.summary.frame import frame_for
from charter_hook.summary.pack import pack
from charter_hook.summary.verify import verify

WORDS = [
    *("the", "queue", "must", "keep", "payments", "only", "größe", "日本", "and", "every", "is", "never"),
    *("e.g. this", "v1.29", "$1.50", "@secret.env", "`a|b`", "`@x`", "a\\b", "<b>", "50%", "(see it)", "#7", "-->"),
]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(lambda w: f"Teams {' '.join(w)} here.")


@dataclass
class Drawn:
    id: str
    status: str
    rule: list[str]
    exception: str | None


@st.composite
def charters(draw):
    statuses = st.sampled_from(["accepted"] * 5 + ["rejected", "proposed", "superseded"])
    drawn = [
        Drawn(f"D-{n}", draw(statuses), draw(st.lists(sentences, min_size=1, max_size=6)), draw(st.none() | sentences))
        for n in range(1, draw(st.integers(1, 30)) + 1)
    ]
    shape = draw(st.sampled_from(["heading", "bullet", "row", "json"]))
    parts = ["| ID | Decision | Exception | Why | Status |\n|-|-|-|-|-|"] * (shape == "row")
    for each in drawn:
        rule, fields = " ".join(each.rule), {"Exception": each.exception, "Why": "RATIONALE.", "Status": each.status}
        given_ = {name: value for name, value in fields.items() if value}
        if shape == "heading":
            body = "".join(f"**{name}:** {value}\n\n" for name, value in given_.items())
            parts.append(f"## {each.id} A title\n\n**Decision:** {rule}\n\n{body}")
        elif shape == "bullet":
            parts.append(f"- **{each.id}** {rule}" + "".join(f"\n  - {k}: {v}" for k, v in given_.items()))
        elif shape == "row":
            parts.append("| " + " | ".join([each.id, rule, *(value or "" for value in fields.values())]) + " |")
        else:
            parts.append(json.dumps({"id": each.id, "decision": rule, **given_}))
    return drawn, "decisions.jsonl" if shape == "json" else "DECISIONS.md", "\n".join(parts) + "\n"


ids = st.integers(0, 35).map("D-{}".format) | st.sampled_from(["INVENTED", "", None, 3, {"id": "D-1"}])
words = st.sampled_from(["reversed", "narrowed", "INVENTED", "Status", None])
points = st.lists(st.fixed_dictionaries({"id": ids, "newer": ids, "relation": words, "field": words}), max_size=6)
replies = st.fixed_dictionaries({"ranking": st.lists(ids, max_size=40), "stale": points, "restore": points})
budgets = st.integers(200, 6000)


def summarise(path, text, budget, reply):
    charter = read_charter(path, {path: text.encode()})
    lock = with_entries(Lock(), entry_hashes(charter), lambda new: offline_ranks(charter, new, {}))
    try:
        in_force = [id_ for id_ in lock.order if charter.by_id[id_].status == "accepted"]
        lock = with_order(lock, read_ranking(reply, charter, in_force))
    except ModelError:
        assert not {str(name) for name in reply["ranking"]} & set(in_force)
    try:
        summary = pack(charter, Choice(lock.order, budget, read_review(reply, charter).marks))
    except CharterError as error:
        assert "too small" in error.cause
        assert budget < 1500
        return charter, lock, None
    verify(summary, charter)
    return charter, lock, summary


def bare(text):
    return " ".join(text.replace("\\", "").split())


@settings(max_examples=150)
@given(charters(), budgets, replies)
def test_every_word_is_the_charters_and_no_sentence_is_cut(charter, budget, reply):
    drawn, path, text = charter
    read, _, summary = summarise(path, text, budget, reply)
    assert [(e.id, e.status) for e in read.entries] == [(each.id, each.status) for each in drawn]
    if summary is None:
        return
    frame = frame_for(read.language)
    known = {sentence for each in drawn for sentence in (*each.rule, each.exception or "")}
    known |= {frame.header.format(path=path), *frame[1:], "A title", "Exception:", HANDS_OFF}
    rest = bare(summary.text)
    for piece in sorted(map(bare, known), key=len, reverse=True):
        rest = rest.replace(piece, "")
    assert re.fullmatch(r"(?:D-\d+|[-#*,—\[\]… ])*", rest)


@settings(max_examples=150)
@given(charters(), budgets, replies)
def test_a_decision_is_whole_or_marked_and_the_file_keeps_to_its_budget(charter, budget, reply):
    drawn, path, text = charter
    read, _, summary = summarise(path, text, budget, reply)
    if summary is None:
        return
    assert len(summary.text) <= budget
    frame = frame_for(read.language)
    sections = dict(part.split("\n", 1) for part in summary.text.split("\n## ")[1:])
    for each in drawn:
        for title, body in sections.items():
            item = re.search(rf"^- \*\*{each.id}\*\*.*(?:\n(?:  .*)?)*", body, re.MULTILINE)
            whole = item and all(bare(s) in bare(item[0]) for s in (*each.rule, each.exception or ""))
            if item and title == frame.decided:
                assert whole
                assert each.status == "accepted"
            elif item:
                assert whole or title == frame.named or "[…]" in item[0] or item[0].startswith(f"- **{each.id}** [")
        if each.status in ("rejected", "proposed"):
            assert re.search(rf"{each.id}\b", summary.text) or frame.more in summary.text


@settings(max_examples=60)
@given(charters(), budgets, replies)
def test_the_same_charter_and_lock_give_the_same_bytes_whatever_the_line_endings(charter, budget, reply):
    _, path, text = charter
    _, lock, summary = summarise(path, text, budget, {**reply, "stale": [], "restore": []})
    again = read_charter(path, {path: text.replace("\n", "\r\n").encode("utf-8-sig")})
    stored, broken = parse_lock(lock.dump(), "lock", entry_hashes(again))
    assert (stored, broken, stored.unseen(entry_hashes(again))) == (lock, [], [])
    if summary:
        assert pack(again, Choice(stored.order, budget)).text == summary.text


@settings(max_examples=60)
@given(charters(), budgets, replies)
def test_no_charter_text_becomes_html_a_heading_or_a_file_import(charter, budget, reply):
    summary = summarise(*charter[1:], budget, reply)[2]
    if summary is None:
        return
    tokens = MarkdownIt().parse(summary.text.partition("\n## ")[2].replace(f"\n{HANDS_OFF}", "\n"))
    assert not [t for token in tokens for t in (token, *(token.children or [])) if t.type.startswith("html")]
    assert "@secret" not in summary.text.replace("\\@", "")
