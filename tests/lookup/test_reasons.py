import pytest
from support.governed import SHOP, offered, reasons
from support.repos import CHARTER, record


@pytest.fixture
def shop(repo):
    repo.write(CHARTER, SHOP)
    return repo


def govern(repo, setting):
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    governs: {setting}\n")


def with_entry(repo, text):
    repo.write(CHARTER, f"{SHOP}\n## D-20 Amounts are whole cents\n\n{text}\n")


def test_the_settings_declare_globs_and_their_exceptions(shop):
    govern(shop, '{D-2: ["warehouse/**", "!warehouse/old/**"]}')
    assert reasons(shop, "warehouse/a/b.py") == {"D-2": "declared"}
    assert reasons(shop, "warehouse/old/b.py") == {}


def test_an_unknown_id_under_governs_is_reported_and_the_rest_answer(shop):
    govern(shop, '{D-22: ["a/**"], D-2: ["a/**"]}')
    result = shop.tool("for", "a/b.py")
    assert result.code == 2
    assert "'D-22' under `governs`" in result.err and "Did you mean 'D-2'" in result.err
    assert "Stock is reserved" in result.out


@pytest.mark.parametrize(
    ("field", "inside", "outside"),
    [
        ("**Applies to:** `money/**`", "money/a/b.py", "lib/money.py"),
        ("**Scope:** money/*.{py,ts}, and ledger/", "money/b.ts", "money/b.go"),
        ("**Scope:** money/*.{py,ts}, and ledger/", "ledger/b.go", "ledgers/b.go"),
        ("**Files:** `app/[id]/page.tsx`", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("**Files:** *.sql", "db/1.sql", "db/1.py"),
        ("**Scope:** `money/**`, except `money/old/**`", "money/b.py", "money/old/b.py"),
        ("**Scope:** `money/`. It does not apply to:\n\n- `money/old/`", "money/b.py", "money/old/b.py"),
        ("**Files:** `app/[[...slug]]/page.tsx`", "app/[[...slug]]/page.tsx", "app/admin/page.tsx"),
        ("**Applies to:** `.env*`", "web/.env.test", "env.py"),
    ],
)
def test_an_entry_declares_its_own_paths(shop, field, inside, outside):
    with_entry(shop, f"**Decision:** Use integers.\n\n{field}")
    assert reasons(shop, inside) == {"D-20": "declared"}
    assert reasons(shop, outside).get("D-20") != "declared"


def test_a_glob_in_a_rule_is_a_mention_and_counts_only_where_the_rule_is_about_it(shop):
    with_entry(shop, "Code under `src/**/*.py` never uses floats. The pattern `apps/*/x.*` was kept as it is.")
    assert reasons(shop, "src/a/b.py") == {"D-20": "mentioned"}
    assert reasons(shop, "apps/web/x.py") == {}


def test_a_list_of_globs_in_yaml_is_declared(repo):
    repo.write("decisions.yaml", '- id: D-1\n  decision: Use integers.\n  files: ["a/**/*.py", "b/c.go"]\n')
    assert reasons(repo, "a/x/y.py") == reasons(repo, "b/c.go") == {"D-1": "declared"}


@pytest.mark.parametrize(
    "text",
    [
        "# See D-2.",
        "x = 1  // D-002",
        "/* one\n * (D-2.1)\n */",
        'it("keeps D-2", f)',
        "# DECISIONS.md#d-2",
        "-- decision 2",
    ],
)
def test_a_file_cites_an_id(shop, text):
    shop.write("a.py", text)
    assert reasons(shop, "a.py") == {"D-2": "cited"}


@pytest.mark.parametrize(
    "text", ["d2 = d_2 + D2", "y = x[D-2]", "# d2, D2 and d-2", "# 0..D-2", "# ID-2, 3D-2, D-21", "# plan A-D-2"]
)
def test_a_look_alike_is_no_citation(shop, text):
    shop.write("a.py", text)
    assert reasons(shop, "a.py") == {}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("# ADR-1", ["0001"]),
        ("def test_adr_0002(): ...", ["0002"]),
        ("# ADRs 0001, 0003 and ADR 2", ["0001", "0002", "0003"]),
        ("# ADR-0001, decision 2", ["0001"]),
        ("# https://example.com/us/docs/adr/0003-release-part.md", ["0003"]),
        ("# https://example.com/them/docs/adr/0003-use-kafka.md", []),
        ("port = 0002", []),
    ],
)
def test_a_file_cites_a_record(repo, text, ids):
    for number in (1, 2, 3):
        repo.write(f"docs/adr/000{number}-release-part.md", record(number))
    repo.write("a.py", text)
    cited = [each["source"][9:13] for each in offered(repo, "a.py") if each["reason"] == "cited"]
    assert sorted(cited) == ids


def test_an_id_made_of_words_is_cited_in_a_comment(repo):
    repo.write("decisions.yaml", "- id: no-orm\n  decision: Queries are written by hand.\n")
    repo.write("a.py", "# Kept to no-orm.")
    assert reasons(repo, "a.py") == {"no-orm": "cited"}


def test_a_dead_rule_gives_its_successor(shop):
    govern(shop, '{D-3: ["mail/**"]}')
    shop.write("a.py", "# D-3: receipts are printed on paper")
    for path in ("a.py", "mail/b.py"):
        first, *others = offered(shop, path, "--limit", "20")
        assert (first["id"], first["replaces"]) == ("D-4", "D-3")
        assert "D-3" not in [each["id"] for each in others]


def test_an_amended_rule_brings_its_amender(shop):
    shop.write("a.py", "# D-5")
    old, new = offered(shop, "a.py")
    assert (old["id"], new["id"], new["amends"]) == ("D-5", "D-6", "D-5")
    assert "D-6]" in old["text"]


def test_an_option_rejected_on_the_subject_comes_along(shop):
    shop.write("a.py", "# D-1")
    assert list(reasons(shop, "a.py")) == ["D-1", "D-7"]
    assert "[rejected option; possibly relevant; on the subject of D-1; DECISIONS.md:" in shop.ok("for", "a.py").out


def test_a_proposal_is_labelled(shop):
    shop.write("a.py", "# D-8")
    assert "[proposal, not decided; cited in this file;" in shop.ok("for", "a.py").out


def test_an_entry_mentions_a_file_by_any_end_of_its_path(shop):
    with_entry(shop, "Only `core/tally.py:12` rounds, and nothing in `index.ts`.")
    for path in ("src/core/tally.py", "a/index.ts", "b/index.ts"):
        shop.write(path, "")
    assert reasons(shop, "src/core/tally.py") == {"D-20": "mentioned"}
    assert "mentioned" not in reasons(shop, "a/index.ts", "--limit", "5").values()


def test_similar_code_is_offered_as_possibly_relevant(shop):
    shop.write("a.ts", "export function reserveStock(checkout) { return reservationExpires(checkout) }")
    assert reasons(shop, "a.ts") == {"D-2": "similar"}
    assert "[possibly relevant;" in shop.ok("for", "a.ts").out


@pytest.mark.parametrize(
    ("title", "code"),
    [
        ("La facturación es mensual", "def facturacion_mensual(): ..."),
        ("Возвраты идут на карту", "# возвратами на карту"),
        ("退款原路返回", "# 处理退款原路"),
    ],
)
def test_similarity_holds_in_any_language(shop, title, code):
    shop.append(CHARTER, f"\n## D-20 {title}\n\n{title}.\n")
    shop.write("a.py", code)
    assert reasons(shop, "a.py") == {"D-20": "similar"}


def test_digits_tell_names_apart(shop):
    shop.append(CHARTER, "\n## D-20 Uploads go to S3\n\nOne S3 bucket.\n\n## D-21 Uploads go to R2\n\nOne R2 bucket.\n")
    shop.write("a.py", "def upload_to_r2(bucket): ...")
    assert next(iter(reasons(shop, "a.py"))) == "D-21"


def test_weak_matches_need_a_limit(shop):
    shop.write("a.py", "def draw_chart(axis, colour, legend, margin, ticks, grid, font, minutes): ...")
    assert reasons(shop, "a.py") == {}
    assert reasons(shop, "a.py", "--limit", "1") == {"D-2": "similar"}


def test_a_new_file_gets_what_its_neighbours_cite(shop):
    shop.write("x/a.py", "# D-2")
    shop.write("x/b.py", "# D-2")
    assert "cited by files beside this one" in shop.ok("for", "x/new.py").out
    assert reasons(shop, "x/new.py") == {"D-2": "similar"}


def test_firmer_reasons_come_first(shop):
    with_entry(shop, "Only `x/tally.py` rounds.")
    govern(shop, '{D-8: ["x/**"]}')
    shop.write("x/tally.py", "# D-4\n# Reserve stock at checkout, until the reservation expires.")
    assert list(reasons(shop, "x/tally.py").values()) == ["declared", "cited", "mentioned", "similar"]


def test_a_shared_id_means_the_nearest_charter(repo):
    for home in ("", "pay/docs/", "web/"):
        repo.write(home + CHARTER, SHOP)
    for path, source in (("pay/a.py", "pay/docs/DECISIONS.md"), ("lib/a.py", CHARTER)):
        repo.write(path, "# D-2")
        assert [each["source"] for each in offered(repo, path) if each["reason"] == "cited"] == [source]
