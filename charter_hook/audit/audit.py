"""Run an audit: choose the rules and files, call the model, and collect the findings.

An audit is whole only if every changed file, every binding title and every reported breach is accounted for. Whatever
is not goes through `Result.fail`, and the exit code follows from that.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from charter_hook.audit.change import TRAILER, Change
from charter_hook.audit.chunks import chunks_of, weight
from charter_hook.audit.files import sort_files
from charter_hook.audit.judge import Judge, Judgement
from charter_hook.audit.masking import masked
from charter_hook.audit.prompt import Prompter, Question, share_of
from charter_hook.audit.result import Item, Result
from charter_hook.audit.rules import Key, Rule, Rulebook, Rules
from charter_hook.audit.verdicts import Verdicts
from charter_hook.audit.waivers import Waiver, waiver_of, waivers_in
from charter_hook.errors import CharterError
from charter_hook.lookup.query import Query
from charter_hook.models.caller import Caller, side_by_side
from charter_hook.models.protocol import Json, Model, Request, Usage
from charter_hook.repo.changes import ChangedFile, DiffLine
from charter_hook.repo.source import MOST_BYTES, Source
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some

MOST_CHUNKS = 10  # in one audit. Verdicts are kept, so the next audit goes on with the rest.
MOST_ENTRIES = 6  # of each file's best matches, sent before the model asks for any
_SIDE_BY_SIDE = 4
_LEAST_SHARE = 2_500  # bytes; with less, not even one long line fits
_ANY_CONTEXT = 200_000  # tokens, for a dry run with no model

Hit = tuple[Rule, ChangedFile, DiffLine]


class Audit:
    def __init__(self, workspace: Workspace, change: Change, model: Model | None, charters: Sequence[str] = ()) -> None:
        self._change, self._model = change, model
        self.rules = rules = Rules(workspace, change, charters)
        files = sort_files(change, rules.records)
        self.files = files.to_read if rules.now.entries else []
        self._verdicts = Verdicts(change.git.directory, model.name if model else "")
        self._share = share_of(model.context_tokens if model else _ANY_CONTEXT)
        self._masked: dict[str, tuple[ChangedFile, int]] = {}
        self._new_text = cache(lambda path: change.content(change.new, path).decode(errors="replace"))
        self.result = result = Result(model=model.name if model else None)
        result.left_out = [{"path": path, "why": why} for path, why in files.left_out.items()]
        for key, how in rules.altered.items():
            entry = rules.after(old := rules.before.rules[key].match) or old
            result.amended.append({"decision": entry.as_json(), "how": how})
        for error in rules.errors:
            result.fail(error, [])
        if not (rules.now.entries or rules.errors):
            result.fail(
                CharterError("No charter found, so the change was not audited.", "Name one with --charter."), []
            )
        if files.hidden:
            cause = f"{some(files.hidden)} could not be sent, for a reason that this change brings"
            result.fail(
                CharterError(cause, "Check that by hand, or make the mark in a change of its own."), files.hidden
            )

    def preview(self) -> list[str]:
        """Return the text of each first request, and send nothing."""
        plans = (plan for book, rules in self._passes() for plan in self._plan(book, rules))
        texts = [question.request.text for _, questions in plans for question in questions]
        self.result.characters, self.result.masked = sum(map(len, texts)), sum(n for _, n in self._masked.values())
        return texts

    def run(self, caller: Caller) -> Result:
        (book, rules), (old_book, altered) = self._passes()
        found, lifted = self._hits(book, rules, caller), self._hits(old_book, altered, caller)
        self._verdicts.save()
        result = self.result
        result.masked = sum(count for _, count in self._masked.values())
        self._apply_waivers(found)
        still_broken = {(rule.match.id, file.path) for rule, file, _ in found}
        for rule, file, line in lifted:
            if (rule.match.id, file.path) not in still_broken:
                result.lifted.append(self._item(rule, file, line) | {"how": self.rules.altered[rule.key]})
        return self.finish()

    def finish(self) -> Result:
        """Name the files that were audited, and for the others the decisions to check by hand."""
        result, paths = self.result, dict[Key, list[str]]()
        result.audited = [file.path for file in self.files if file.path not in result.unaudited]
        for file in (file for file in self.files if file.path in result.unaudited):
            for rule in self.rules.now.best_for(self._query(file), None):
                paths.setdefault(rule.key, []).append(file.path)
        result.to_check = [
            {"decision": self.rules.now.rules[key].as_json(), "paths": own} for key, own in paths.items()
        ]
        return result

    def _passes(self) -> list[tuple[Rulebook, list[Rule]]]:
        """Give today's rules, and the old text of the altered ones. They are asked apart, so no answer is ambiguous."""
        now, before = self.rules.now, self.rules.before
        return [(now, list(now.rules.values())), (before, [before.rules[key] for key in self.rules.altered])]

    def _hits(self, book: Rulebook, rules: list[Rule], caller: Caller) -> list[Hit]:
        """Return the breaches of these rules: from kept verdicts where they serve, and else from the model."""
        plans = self._plan(book, rules)
        judgements = side_by_side(lambda plan: self._ask(*plan, caller), plans, _SIDE_BY_SIDE)
        for (judge, _), judgement in zip(plans, judgements, strict=True):
            self.result.dropped += judgement.dropped
            if error := judgement.failure:
                failure = CharterError(f"{self.result.model} failed: {error.cause}", error.remedy)
                self.result.fail(failure, [file.path for file in judge.chunk])
        by_digest, hits = {rule.digest: rule for rule in rules}, list[Hit]()
        for file in self.files if rules else ():
            lines = file.changed
            positions = {(line.sign, line.number): at for at, line in enumerate(lines)}
            breaches = (breach for each in judgements for breach in each.breaches if breach.path == file.path)
            new = [(book.rules[breach.rule].digest, positions[breach.sign, breach.number]) for breach in breaches]
            for digest, at in sorted({*self._verdicts.of(file).breaches, *new}, key=lambda each: each[::-1]):
                hits += [(by_digest[digest], file, lines[at])] if digest in by_digest and at < len(lines) else []
            if file.path not in self.result.unaudited:
                self._verdicts.add(file, by_digest, new)
        return hits

    def _plan(self, book: Rulebook, rules: list[Rule]) -> list[tuple[Judge, list[Question]]]:
        """Group the files by the rules that they have no verdict on, and write the first requests for each chunk."""
        by_digest, groups = {rule.digest: rule for rule in rules}, dict[tuple[str, ...], list[ChangedFile]]()
        for file in self.files:
            covered = self._verdicts.of(file).covers
            if digests := tuple(digest for digest in by_digest if digest not in covered):
                groups.setdefault(digests, []).append(file)
        plans: list[tuple[Judge, list[Question]]] = []
        has_several, paths = len({charter for charter, _ in book.entries}) > 1, [file.path for file in self.files]
        for digests, files in groups.items():
            open_rules = {by_digest[digest].key: by_digest[digest] for digest in digests}
            prompter = Prompter(list(open_rules.values()), self._share, with_charters=has_several)
            for chunk in self._chunks(files, MOST_CHUNKS - len(plans)):
                best = ([r for r in book.best_for(self._query(f), MOST_ENTRIES) if r.key in open_rules] for f in chunk)
                plans.append((Judge(book, open_rules, prompter, chunk, paths), prompter.first(chunk, best)))
        return plans

    def _chunks(self, files: Sequence[ChangedFile], most: int) -> list[list[ChangedFile]]:
        """Mask the files and cut them into at most `most` chunks. Those that don't fit are reported as not audited."""
        cause = f"the change is too large: an audit takes {MOST_CHUNKS} chunks of {self._share:,} bytes"
        too_large = CharterError(cause, "Run it again to go on with the other files, or audit a commit at a time.")
        if self._share < _LEAST_SHARE:
            too_large, most = CharterError("the model's context is too small for an audit", "Choose a larger one."), 0
        fitting, room = [], most * self._share
        for file in files:  # masking is slow, so a file that can't fit is left out first
            if (size := sum(weight(line.text) for hunk in file.hunks for line in hunk)) <= room:
                fitting.append(self._with_masks(file))
                room -= size
            else:
                self.result.fail(too_large, [file.path])
        chunks = chunks_of(fitting, self._share)
        planned = list(islice(chunks, most))
        for beyond in chunks:
            self.result.fail(too_large, [file.path for file in beyond])
        return planned

    def _with_masks(self, file: ChangedFile) -> ChangedFile:
        if file.path not in self._masked:
            texts, count = masked(file.path, [line.text for hunk in file.hunks for line in hunk])
            rest = iter(texts)
            hunks = [[line._replace(text=next(rest)) for line in hunk] for hunk in file.hunks]
            self._masked[file.path] = replace(file, hunks=hunks), count
        return self._masked[file.path][0]

    def _query(self, file: ChangedFile) -> Query:
        """Look a file's rules up by its own text alone. Its neighbours must not change its verdict."""
        lines = "\n".join(line.text for line in file.added or file.removed)
        return Query(file.path, Source(file.path, self._new_text(file.path)[:MOST_BYTES]), added=lines[:MOST_BYTES])

    def _ask(self, judge: Judge, questions: list[Question], caller: Caller) -> Judgement:
        label = f"Auditing {some([file.path for file in judge.chunk], 2)}"

        def ask(request: Request) -> Json:
            assert self._model
            self.result.calls += 1
            self.result.characters += len(request.text)
            return caller.ask(self._model, request, label, Usage())

        return judge.judge(questions, ask)

    def _item(self, rule: Rule, file: ChangedFile, line: DiffLine) -> Item:
        shown = next(each for each in self._with_masks(file).changed if (each.old, each.new) == (line.old, line.new))
        place = {"path": file.path, "line": line.number, "removed": line.sign == "-", "near": file.near(line)}
        return {"decision": rule.as_json(), **place, "code": shown.text}

    def _apply_waivers(self, hits: Sequence[Hit]) -> None:
        book, result = self.rules.now, self.result
        trailers = [waiver_of(text, book) for text in self._change.trailers]
        broken = {file.path for _, file, _ in hits}
        wanted = (f for f in self.files if f.path in broken or any("charter-hook:" in line.text for line in f.added))
        comments = {file.path: list(waivers_in(file.path, self._new_text(file.path), book)) for file in wanted}
        for rule, file, line in hits:
            item = self._item(rule, file, line)
            at_hand = [*_comments_for(comments[file.path], file, line), *trailers]
            if waiver := next((each for each in at_hand if rule.key in each.rules and not each.problem), None):
                result.waived.append(item | {"reason": waiver.reason, "by": "comment" if waiver.line else "trailer"})
            else:
                result.findings.append(item)
        result.bad_waivers = [{"place": f"{TRAILER}: {w.id}", "why": w.problem} for w in trailers if w.problem]
        for file in self.files:
            concerned = {line.new for line in file.added}
            concerned |= {w.line for _, f, line in hits if f is file for w in _comments_for(comments[f.path], f, line)}
            bad = (each for each in comments.get(file.path, ()) if each.problem and each.line in concerned)
            result.bad_waivers += [{"place": f"{file.path}:{each.line}", "why": each.problem} for each in bad]


def _comments_for(waivers: list[Waiver], file: ChangedFile, line: DiffLine) -> Iterator[Waiver]:
    """Give the comments that cover a line. For a removed line, they stand where it was."""
    near = file.near(line)
    return (each for each in waivers if each.line <= near + (line.sign == "-") and near <= each.last)
