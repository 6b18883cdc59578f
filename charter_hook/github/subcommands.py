"""Run `charter-hook check`, `run` and `audit` in a folder, as a user would, and read their JSON."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from charter_hook.charter.model import Notice
from charter_hook.errors import CharterError, Exit
from charter_hook.github.check_report import Findings, Problem
from charter_hook.github.inputs import Inputs
from charter_hook.models.names import KEY_VARIABLES, NOBODY
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import counted, some, warn


@dataclass(frozen=True)
class RunResult:
    files: list[str]  # all that the run answers for, whether or not they changed
    charters: list[dict[str, Any]]
    errors: list[CharterError]


class Tool:
    def __init__(self, inputs: Inputs, keys: Mapping[str, str], paths: Sequence[str]) -> None:
        """`paths` are from the root, so that they mean the same in any copy of the repository."""
        self.paths, self._inputs, self._keys = paths, inputs, keys
        self.has_model = bool(keys or inputs.ranker) and inputs.ranker != NOBODY["ranker"]

    def has_work(self, found: Findings) -> bool:
        return not found.fresh or (self.has_model and bool(found.pending))

    def check(self, root: str) -> Findings:
        code, answer = self._call(root, "check", self._words(["--fail-on-notices"] * self._inputs.fail_on_notices))
        found = Findings(code=code, errors=errors_in(answer))
        for charter in answer["charters"]:
            path, pending = charter["path"], charter["pending"]
            found.pending += len(pending)
            if charter["problem"]:
                found.stale.append(Problem(path, charter["problem"], charter["line"], charter["diff"]))
            else:
                found.current.append(charter["summary"])
            notices = found.unsettled if "notices" in charter["fails_on"] else found.notices
            notices += [Notice(**notice) for notice in charter["notices"]]
            if "pending" in charter["fails_on"]:
                message = f"no model has ranked {counted(len(pending), 'entry')}: {some(pending)}"
                found.unranked.append(Problem(path, message))
        found.stale += [Problem(path, "its charter is gone") for path in answer["orphans"]]
        found.stale += [Problem(path, "charter-hook's block differs from the summaries") for path in answer["copies"]]
        return found

    def run(self, workspace: Workspace) -> RunResult:
        if not (self._keys or self._inputs.ranker):
            warn("Ranking offline, which picks less well: neither `anthropic-api-key` nor `gemini-api-key` was given.")
        flags = self._instead_of_programs(workspace, "ranker", "reviewer") if self.has_model else ["--offline"]
        answer = self._call(workspace.root, "run", self._words(flags), self._keys)[1]
        files = [charter[kind] for charter in answer["charters"] for kind in ("summary", "lock")]
        return RunResult([*files, *answer["removed"], *answer["copies"]], answer["charters"], errors_in(answer))

    def audit(self, workspace: Workspace, base: str) -> Any:
        flags = [*self._instead_of_programs(workspace, "ranker"), *(f"--charter={path}" for path in self.paths)]
        return self._call(workspace.root, "audit", ["--base", base, *flags], self._keys)[1]

    def _words(self, flags: Sequence[str]) -> list[str]:
        return [*["--strict"] * self._inputs.strict, *flags, "--", *self.paths]

    def _instead_of_programs(self, workspace: Workspace, *roles: str) -> list[str]:
        """Return flags that override any provider in the settings that would start a program.

        Only the workflow may ask for that.
        """
        flags, settings = [], workspace.settings
        ranker = next(iter(self._keys), NOBODY["ranker"])
        reviewer = "gemini" if "gemini" in self._keys and ranker != "gemini" else NOBODY["reviewer"]
        for role, given, wanted, instead in (
            ("ranker", self._inputs.ranker, settings.ranker, ranker),
            ("reviewer", self._inputs.reviewer, settings.reviewer, reviewer),
        ):
            is_program = wanted and wanted.partition(":")[0] not in (*KEY_VARIABLES, NOBODY[role])
            if role in roles and is_program and not given:
                warn(f"Using {instead} as the {role}: {wanted} runs a program, which only the input `{role}` can ask.")
                flags += [f"--{role}", instead]
        return flags

    def _call(
        self, root: str, command: str, words: Sequence[str], keys: Mapping[str, str] | None = None
    ) -> tuple[Exit, Any]:
        program = [sys.executable, "-I", "-X", "utf8", "-m", "charter_hook", command, "--json", *words]
        handed = {KEY_VARIABLES[provider][-1]: key for provider, key in (keys or {}).items()}
        environment, said = {**os.environ, **handed}, []
        with tempfile.TemporaryFile() as result:
            with subprocess.Popen(
                program, cwd=root, env=environment, stdin=subprocess.DEVNULL, stdout=result, stderr=subprocess.PIPE
            ) as process:
                for line in process.stderr or ():  # as they come: a model takes minutes
                    said.append(line.decode(errors="replace").rstrip())
                    warn(said[-1])
            result.seek(0)
            try:
                code, answer = Exit(process.returncode), json.load(result)
            except ValueError:
                raise CharterError("\n".join(said[-2:]) or f"`charter-hook {command}` was stopped") from None
        if not answer.keys() & {"charters", "findings"}:  # it failed before it came to any
            raise errors_in(answer)[0]
        return code, answer


def errors_in(answer: Any) -> list[CharterError]:
    return [CharterError(e["cause"], e["remedy"], path=e["path"], line=e["line"]) for e in answer["errors"]]
