from support.charter_samples import notices, quoted, read, read_folder, titles


def test_a_footnote_is_quoted_with_the_rule_that_cites_it():
    charter = read("## D-1 Cap\n\nThe cap is 100[^1].\n\n## D-2 Logs\n\nKeep them.\n\n[^1]: Admins have no cap.\n")
    assert "Admins have no cap." in quoted(charter)
    assert "Admins" not in quoted(charter, 1)


def test_a_footnote_of_a_record_is_not_lost_among_its_links():
    record = "# 1. Cap\n\n## Decision\n\nThe cap is 100[^a].\n\n## Links\n\nSee the wiki.\n\n[^a]: Admins have none.\n"
    assert "Admins have none." in quoted(read_folder({"0001-cap.md": record}))


def test_a_condition_between_entries_is_reported():
    charter = read("# Decisions\n\n## Releases\n\n- **D-1** Deploys need review.\n\nHotfixes are exempt from D-1.\n")
    assert notices(charter) == [("unread text", 7)]


def test_a_version_may_be_the_rule_itself():
    assert "1.3" in quoted(read("## D-1 TLS\n\nDecision: Require this version or later.\nVersion: 1.3\n"))


def test_records_with_odd_names_and_formats_are_read():
    files = {
        "0004-template.md": "# 4. Template engine\n\n## Decision\n\nUse Jinja.\n",
        "_config.yml": "title: Our site\n",
    }
    files["payments.yaml"] = "id: PAY-1\ndecision: Charge on dispatch.\nstatus: accepted\n"
    assert titles(read_folder(files)) == ["Template engine", "Charge on dispatch."]
