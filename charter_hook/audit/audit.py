"""One audit: what may be sent, the calls that it takes, and what came of them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from charter_hook.audit.changed_rules import amendments
from charter_hook.audit.chunks import CUT, Portion, is_cut, portions_of
from charter_hook.audit.prompt import Finding, Questions, Ruling, binds, share_of
from charter_hook.audit.skipped_files import withheld
from charter_hook.cache import Cache
from charter_hook.errors import CharterError
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.for_change import files_by_rule, governed, rules_by_file
from charter_hook.lookup.match import Match
from charter_hook.models.answers import Answers
from charter_hook.models.caller import side_by_side
from charter_hook.models.protocol import Model, ModelError, Request
from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.git import Git
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some

MOST_PORTIONS = 10  # each takes one call, and a second if the model asks for more entries
_SIDE_BY_SIDE = 4
_LEAST_SHARE = 2_500  # bytes; with less, not even one long line fits


def workspace_for(*, staged: bool) -> Workspace:
    """A staged change answers to the charters as they are staged. The cache knows only those of the work tree."""
    workspace = Workspace()
    if staged and workspace.git:
        if any(workspace.git.has_unstaged(path) for path, _ in Lookup(workspace).index.charters):
            workspace = Workspace(staged=True)
            workspace.cache = Cache(None)
    return workspace


class Inquiry:
    def __init__(
        self, workspace: Workspace, git: Git, change: Sequence[ChangedFile], since: str, charters: Sequence[str] = ()
    ) -> None:
        """`since` is the commit that the change starts from."""
        self.lookup = Lookup(workspace, charters)
        self._governed = list(governed(workspace, self.lookup, change)) if self.lookup.has_rules else []
        self.left_out = withheld(git, self._governed)
        self.files = [file for file in self._governed if file.hunks and file.path not in self.left_out]
        self.left_out |= {file.path: CUT for file in self.files if is_cut(file)}
        is_misset = self.lookup.index.mistakes
        self.amendments = [] if is_misset else list(amendments(workspace, git, charters, change, since))
        self.findings: list[Finding] = []
        self.failures: list[CharterError] = []  # why the audit is not whole
        self.unaudited: set[str] = set()
        self.dropped = 0
        self.requests: list[Request] = []
        if not (self.lookup.has_rules or self.lookup.errors):
            self.lack("No charter found, so the change was not audited.", "Name one with --charter.", [])

    def lack(self, cause: str, remedy: str, paths: Sequence[str]) -> None:
        self.unaudited.update(paths)
        if not any(failure.cause == cause for failure in self.failures):
            self.failures.append(CharterError(cause, remedy))

    def preview(self, context_tokens: int) -> None:
        questions, portions = self._plan(context_tokens)
        self.requests = [questions.opening(portion)[0] for portion in portions]

    def ask(self, model: Model, answers: Answers) -> None:
        questions, portions = self._plan(model.context_tokens)
        openings = [(portion, *questions.opening(portion)) for portion in portions]

        def judged(portion: Portion, request: Request, given: list[Match]) -> Ruling:
            self.requests.append(request)
            label = f"Auditing {some([file.path for file in portion.files], 2)}"
            return answers.ask(model, request, label, lambda reply: questions.ruling(reply, portion, given))[0]

        def settle(opening: tuple[Portion, Request, list[Match]]) -> list[Ruling]:
            portion, rulings = opening[0], []
            try:
                rulings.append(judged(*opening))
                if wanted := rulings[0].wanted:
                    request, given = questions.sequel(portion, wanted)
                    rulings += [judged(portion, request, given)] if given else []
                    self._note_unread(portion, wanted, given)
            except ModelError as error:
                self.lack(f"{model.name} failed: {error.cause}", error.remedy, [file.path for file in portion.files])
            return rulings

        rulings = [ruling for own in side_by_side(settle, openings, _SIDE_BY_SIDE) for ruling in own]
        self.dropped = sum(ruling.dropped for ruling in rulings)
        amended = {(amendment.charter, amendment.entry.id) for amendment in self.amendments}
        found = {(f.decision.charter, f.decision.id, f.path, f.line): f for r in rulings for f in r.findings}
        kept = (finding for key, finding in found.items() if key[:2] not in amended)
        self.findings = sorted(kept, key=lambda finding: (finding.path, finding.number))

    def _note_unread(self, portion: Portion, wanted: Sequence[Match], given: Sequence[Match]) -> None:
        read = {(match.charter, match.id) for match in given}
        if unread := [match.id for match in wanted if (match.charter, match.id) not in read]:
            cause = f"the model asked to read {some(unread)}, which did not fit in its request"
            self.lack(cause, "Check the change against that by hand.", [file.path for file in portion.files])

    def _plan(self, context_tokens: int) -> tuple[Questions, list[Portion]]:
        questions = Questions(self.lookup, share := share_of(context_tokens))
        if share < _LEAST_SHARE:
            cause = f"a context of {context_tokens:,} tokens is too small for an audit"
            self.lack(cause, "Choose a model with a larger one.", [file.path for file in self.files])
            return questions, []
        portions = portions_of(self.files, share)
        planned = list(islice(portions, MOST_PORTIONS))
        if beyond := next(portions, None):
            paths = [file.path for file in self.files]
            cause = f"the change is too large: an audit takes {MOST_PORTIONS} portions of {share:,} bytes"
            self.lack(cause, "Audit it a commit at a time.", paths[paths.index(beyond.files[0].path) :])
        return questions, planned

    def to_check(self) -> list[tuple[Match, list[str]]]:
        """The decisions that govern the files that no model audited, each with those files."""
        files = [file for file in self.files if file.path in self.unaudited]
        rules = files_by_rule(rules_by_file(self.lookup.workspace, self.lookup, files)) if files else []
        return [(hits[0][0], [path for _, path in hits]) for hits in rules if binds(hits[0][0])]
