"""Format the result of an audit as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from typing import Any
from urllib.parse import quote

from charter_hook import __version__
from charter_hook.audit.report import SHOWN_CODE, verb, ways_out
from charter_hook.audit.result import Item, Result


def sarif_of(result: Result) -> bytes:
    findings = [*result.findings, *result.waived]
    decisions = {_rule_id(each): each["decision"] for each in findings}
    rules = [
        {
            "id": id_,
            "shortDescription": {"text": each["title"] or each["id"]},
            "fullDescription": {"text": each["quote"]},
        }
        for id_, each in decisions.items()
    ]
    notifications = [{"level": "error", "message": {"text": str(error)}} for error in result.failures]
    seen = Counter[str]()
    run = {
        "tool": {"driver": {"name": "charter-hook", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not result.errors, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, seen) for finding in findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2).encode() + b"\n"


def _rule_id(finding: Item) -> str:
    return f"{finding['decision']['charter']}/{finding['decision']['id']}"


def _result(finding: Item, seen: Counter[str]) -> dict[str, Any]:
    decision, code = finding["decision"], finding["code"].strip()
    subject = f"Removing `{code[:SHOWN_CODE]}`" if finding["removed"] else "This line"
    text = (
        f"{subject} seems to {verb(decision)} {decision['id']}.\n{decision['quote']}\n{ways_out(decision['id'], str)}"
    )
    # The line's text, and not its number, so that an alert survives edits above it.
    fingerprint = hashlib.sha256(ascii([_rule_id(finding), finding["path"], code]).encode()).hexdigest()[:16]
    seen[fingerprint] += 1
    kind = {"comment": "inSource", "trailer": "external"}.get(finding.get("by", ""))
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding["path"]))},
        "region": {"startLine": finding["near"]},
    }
    return {
        "ruleId": _rule_id(finding),
        "level": "warning",
        # In a SARIF message, brackets would make a link of the charter's text.
        "message": {"text": text.replace("[", "\\[").replace("]", "\\]")},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": f"{fingerprint}:{seen[fingerprint]}"},
        "suppressions": [{"kind": kind, "justification": finding["reason"]}] if kind else [],
    }
