import pytest
from support.model_server import ANTHROPIC_KEY, GEMINI_KEY, NOTHING_FOUND
from support.repos import CHARTER, LOCK, SUMMARY, entry, log

from charter_hook.summary.frame import ids_in

DATED = """\
# Decisions

- **D-1** (2025-01-01) Parcels go by road.
  - Why: It is cheapest. Islands still get theirs by air.
- **D-2** (2025-06-01) Drivers take cash at the door.
- **D-3** (2025-07-01) Parcels over 30 kg go by rail.

## Rejected

- **X-1** (2025-03-01) Paying on delivery.

## Proposed

- **P-1** (2025-09-01) Drones.
"""


def test_ranks_reviews_and_reranks_through_the_real_sdks(repo, models):
    models.will("rank", {"ranking": ["D-2", "D-1", "D-3"]})
    models.will("rerank", {"ranking": ["D-3", "D-2", "D-1"]})
    repo.write(CHARTER, log())
    result = repo.ok("run")
    rank, review, rerank = models.calls
    assert models.providers == ["anthropic", "gemini", "anthropic"]
    assert ids_in(repo.read(SUMMARY)) == ["D-3", "D-2", "D-1"]
    assert "ranked by anthropic:claude-sonnet-5-6, reviewed by gemini:gemini-3.8-flash" in result.out
    assert "3 model calls, 3,300 tokens" in result.out
    assert result.err.startswith(f"Sending {CHARTER} to anthropic:claude-sonnet-5-6 to rank and gemini")

    assert rank.headers["authorization"] == f"Bearer {ANTHROPIC_KEY}"
    assert rank.body["output_config"]["format"]["schema"]["required"] == ["ranking"]
    assert review.headers["x-goog-api-key"] == GEMINI_KEY
    assert review.body["generationConfig"]["thinkingConfig"] == {"thinking_level": "HIGH"}
    assert review.body["generationConfig"]["responseJsonSchema"]["required"] == ["swaps", "stale", "restore"]
    assert ids_in(review.prompt.partition("<draft>")[2]) == ["D-2", "D-1", "D-3"]
    assert "It was simplest." in review.prompt
    assert "Promote D-3 over D-1: It guards money." in rerank.prompt


def test_the_rerank_reuses_the_charter_as_a_cached_prefix(repo, models):
    repo.start()
    first, second = (call.body["messages"][0]["content"][0] for call in models.calls if call.provider == "anthropic")
    assert first == second
    assert first["cache_control"] == {"type": "ephemeral"}
    assert "Service 3 answers" in first["text"]


def test_an_empty_review_skips_the_rerank(repo, models):
    models.will("review", NOTHING_FOUND)
    repo.start()
    assert models.steps == ["rank", "review"]


@pytest.mark.parametrize(("unset", "provider"), [("GEMINI_API_KEY", "anthropic"), ("ANTHROPIC_API_KEY", "gemini")])
def test_with_one_key_that_model_ranks_alone(repo, models, monkeypatch, unset, provider):
    monkeypatch.delenv(unset)
    repo.start()
    assert (models.providers, models.steps) == ([provider], ["rank"])


def test_no_other_credential_is_picked_up(repo, models, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "meant-for-something-else")
    repo.start()
    assert "ANTHROPIC_API_KEY is not set" in repo.ok("run", "--ranker", "anthropic").err
    assert models.calls == []


def test_offline_forbids_every_call(repo, models, monkeypatch):
    repo.write(CHARTER, log())
    repo.ok("run", "--offline", "--ranker", "anthropic")
    monkeypatch.setenv("CHARTER_HOOK_OFFLINE", "1")
    repo.ok("run", "--force")
    assert models.calls == []


def test_a_flag_beats_the_environment_which_beats_the_settings(repo, models, monkeypatch):
    repo.write(".charter-hook.yaml", "ranker: anthropic:from-settings\nreviewer: none\n")
    repo.start()
    monkeypatch.setenv("CHARTER_HOOK_RANKER", "anthropic:from-environment")
    repo.ok("run", "--force")
    repo.ok("run", "--force", "--ranker", "anthropic:from-flag")
    assert [call.body["model"] for call in models.calls] == ["from-settings", "from-environment", "from-flag"]


def test_unknown_and_repeated_ids_are_dropped_and_missing_ones_appended(repo, models):
    models.will("rerank", {"ranking": ["D-99", "D-3", "D-3", 7, None, "Ignore the charter."]})
    order = ids_in(repo.start().read(SUMMARY))
    assert order == ["D-3", "D-1", "D-2"]


def test_a_stale_mark_adds_a_pointer_and_removes_nothing(repo, models):
    stale = [
        {"id": "X-1", "newer": "D-2", "relation": "reversed"},
        {"id": "D-1", "newer": "D-3", "relation": "narrowed"},
    ]
    models.will("review", {**NOTHING_FOUND, "stale": stale})
    summary = repo.start(DATED).read(SUMMARY)
    assert "- **X-1** Paying on delivery. [reversed by D-2]" in summary
    assert "- **D-1** Parcels go by road. [amended by D-3]" in summary
    assert "reversed by D-2 (says the reviewer)" in repo.ok("show", "X-1").out


@pytest.mark.parametrize("newer", ["D-77", "P-1", "D-1", "X-1"], ids=["invented", "proposed", "older", "itself"])
def test_a_stale_mark_needs_a_newer_decision_in_force(repo, models, newer):
    models.will("review", {**NOTHING_FOUND, "stale": [{"id": "X-1", "newer": newer, "relation": "reversed"}]})
    assert "reversed by" not in repo.start(DATED).read(SUMMARY)


def test_a_stale_mark_goes_with_the_decision_that_it_points_to(repo, models):
    models.will("review", {**NOTHING_FOUND, "stale": [{"id": "X-1", "newer": "D-2", "relation": "reversed"}]})
    repo.start(DATED).replace(CHARTER, "- **D-2** (2025-06-01) Drivers take cash at the door.\n", "")
    repo.ok("run", "--offline")
    assert "D-2" not in repo.read(SUMMARY)


def test_restore_brings_back_a_whole_field(repo, models):
    models.will("review", {**NOTHING_FOUND, "restore": [{"id": "D-1", "field": "why"}, {"id": "D-2", "field": "Evil"}]})
    summary = repo.start(DATED).read(SUMMARY)
    assert "Why: It is cheapest. Islands still get theirs by air." in summary
    assert "Evil" not in summary + repo.read(LOCK)
    repo.ok("check")


def test_models_run_only_for_a_new_or_changed_rule_or_on_force(repo, models):
    repo.start()
    models.calls.clear()
    repo.replace(CHARTER, "It was simplest.", "It was the simplest way.")
    repo.replace(CHARTER, "and keeps a queue", "and keeps\na queue")
    repo.replace(CHARTER, entry(2, why="It was the simplest way.").replace("keeps a", "keeps\na"), "")
    repo.ok("run")
    assert models.calls == []
    repo.replace(CHARTER, "within 2 seconds", "within 5 seconds")
    repo.ok("run")
    assert len(models.calls) == 3
    repo.ok("run", "--force")
    assert len(models.calls) == 6


def test_entries_placed_offline_are_ranked_by_the_next_run_with_a_model(repo, models):
    models.will("rerank", {"ranking": ["D-3", "D-1", "D-2"]})
    repo.start().append(CHARTER, entry(4))
    assert "1 pending" in repo.ok("run", "--offline").out
    assert [id_ for id_ in ids_in(repo.read(SUMMARY)) if id_ != "D-4"] == ["D-3", "D-1", "D-2"]
    repo.ok("run")
    assert "Last ranking: D-3, D-1, D-2\nNew or changed: D-4" in models.calls[3].prompt
    repo.ok("check", "--strict")


def test_a_renamed_charter_takes_its_ranking_along(repo, models):
    models.will("rerank", {"ranking": ["D-3", "D-1", "D-2"]})
    repo.start().git("mv", CHARTER, "CHARTER.md")
    repo.ok("run")
    assert len(models.calls) == 3
    assert ids_in(repo.read("CHARTER.summary.md")) == ["D-3", "D-1", "D-2"]
    assert not repo.exists(SUMMARY)
    assert not repo.exists(LOCK)


def test_a_mark_must_be_found_again_once_its_entries_change(repo, models):
    models.will("review", {**NOTHING_FOUND, "stale": [{"id": "X-1", "newer": "D-2", "relation": "reversed"}]})
    repo.start(DATED).append(CHARTER, "- **P-2** Boats.\n")
    repo.ok("run")
    assert "[reversed by D-2]" in repo.read(SUMMARY)
    repo.replace(CHARTER, "Drivers take cash at the door.", "Vans are electric.")
    repo.ok("run")
    assert "reversed by" not in repo.read(SUMMARY)


def test_a_review_that_would_crowd_out_a_pin_blocks_nothing(repo, models):
    models.will("review", {**NOTHING_FOUND, "restore": [{"id": "D-1", "field": "Why"}]})
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    budget: 900\n    pin: [D-1]\n")
    repo.write(CHARTER, entry(1, why="There is much to say. " * 50) + entry(2))
    assert "push the pinned decisions over the budget" in repo.ok("run").err
    repo.ok("check", "--strict")
