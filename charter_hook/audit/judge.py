"""Put one chunk of a change to a model, until every breach that it reports is placed and every rule it wants is read.

The model's reply is untrusted. Only an id, a path and a line number are taken from it, and each is checked.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from charter_hook.audit.chunks import Chunk, as_data
from charter_hook.audit.prompt import PROMPTS, Prompter, Question
from charter_hook.audit.rules import Key, Rule, Rulebook
from charter_hook.charter.filenames import depth_above
from charter_hook.models.protocol import Json, ModelError, Request
from charter_hook.terminal import some

MOST_CALLS = 6  # for one chunk, besides one for each page of titles
_LONGEST_NAME, _MOST_ANSWERS = 500, 500  # these only bound the time
_LINE_NUMBERS = re.compile(r"\D*?(?P<minus>-)?(?P<first>\d{1,9})(?:\s*[-–]\s*[+-]?(?P<last>\d{1,9}))?")


class Breach(NamedTuple):
    rule: Key
    path: str
    sign: str
    number: int


@dataclass
class Judgement:
    breaches: dict[Breach, None] = field(default_factory=dict)
    dropped: int = 0  # answers about an entry that does not bind
    failure: ModelError | None = None  # why the chunk was not judged whole


@dataclass
class Judge:
    book: Rulebook
    rules: Mapping[Key, Rule]  # those of the book that this chunk has no verdict on
    prompter: Prompter
    chunk: Chunk
    all_paths: Sequence[str]  # of the whole change

    def judge(self, questions: Sequence[Question], ask: Callable[[Request], Json]) -> Judgement:
        judgement, read, wanted = Judgement(), set[Key](), dict[Key, None]()
        calls_left = len(questions) + MOST_CALLS
        try:
            while questions and (calls_left := calls_left - len(questions)) >= 0:
                for question in questions:
                    read |= question.given
                    wanted |= dict.fromkeys(self._settle(question, ask, read, judgement))
                questions = self.prompter.further(self.chunk, [self.rules[key] for key in wanted if key not in read])
        except ModelError as error:
            judgement.failure = error
        if not judgement.failure and (unread := [key[1] for key in wanted if key not in read]):
            cause = f"it asked to read {some(unread)}, which did not fit in its requests"
            judgement.failure = ModelError(cause, "Check the change against that by hand.")
        return judgement

    def _settle(self, question: Question, ask: Callable[[Request], Json], read: set[Key], into: Judgement) -> list[Key]:
        """Ask once, and again if an answer can't be placed. Return the rules that the model has yet to read."""
        request, wanted = question.request, list[Key]()
        for _ in range(2):
            reply, unplaced = ask(request), []
            if not isinstance(answers := reply.get("findings"), list):
                raise ModelError("the reply holds no list of findings", "Run again, or choose a more capable model.")
            for answer in answers[:_MOST_ANSWERS]:
                if not (breach := self._breach(answer, read)):
                    unplaced += [] if self._is_beside_the_point(answer) else [answer]
                    into.dropped += self._is_beside_the_point(answer)
                elif breach.rule in read:
                    into.breaches[breach] = None
                else:  # a finding stands only on an entry's text, so one that rests on a title is a wish to read it
                    wanted.append(breach.rule)
            names = asked[:_MOST_ANSWERS] if isinstance(asked := reply.get("read"), list) else []
            wanted += [key for name in names for key in self._named(name) if key in self.rules]
            if not unplaced:
                return wanted
            again = PROMPTS.fill("again", answers=as_data(json.dumps(unplaced))[: 4 * _LONGEST_NAME])
            request = request._replace(task=again + question.request.task)
        cause = "it reported a breach, but named no binding entry or no changed line"
        raise ModelError(cause, "Run again, or choose a more capable model.")

    def _is_beside_the_point(self, answer: object) -> bool:
        """Recognise an answer about an entry that is not in question, or about a file that another call judges."""
        if not isinstance(answer, dict):
            return False
        keys, path = self._named(answer.get("id")), _path_meant(answer.get("path"), self.all_paths)
        is_elsewhere = path is not None and all(file.path != path for file in self.chunk)
        return is_elsewhere or bool(keys and not any(key in self.rules for key in keys))

    def _breach(self, answer: object, read: set[Key]) -> Breach | None:
        if not isinstance(answer, dict) or not (numbers := _LINE_NUMBERS.match(str(answer.get("line")))):
            return None
        if not (path := _path_meant(answer.get("path"), self.all_paths)):
            return None
        # Where charters share an id, it means one that the model has read, and then the one closest above the file.
        keys = [key for key in self._named(answer.get("id")) if key in self.rules]
        nearness = {key: (key in read, depth_above(key[0], path)) for key in keys}
        keys = [key for key in keys if nearness[key] == max(nearness.values())]
        first, last = int(numbers["first"]), int(numbers["last"] or numbers["first"])
        lines = [line for file in self.chunk if file.path == path for line in file.changed]
        # The model may mistake the side, so the other one is tried too.
        is_removed = answer.get("removed") is True or bool(numbers["minus"])
        meant = sorted((x for x in lines if first <= x.number <= last), key=lambda x: (x.sign == "-") != is_removed)
        return Breach(keys[0], path, meant[0].sign, meant[0].number) if len(keys) == 1 and meant else None

    def _named(self, name: object) -> list[Key]:
        """Find the entries meant by an id, or by an id with its title after it: "D-1 Refunds"."""
        if not isinstance(name, str | int) or isinstance(name, bool):
            return []
        words = str(name).replace("\\", "")[:_LONGEST_NAME].split()
        tries = (" ".join(words[:count]).strip("*`:,") for count in (len(words), 1, 2))
        return next(filter(None, map(self.book.named, filter(None, tries))), [])


def _path_meant(said: object, paths: Sequence[str]) -> str | None:
    """Find the changed file meant by `pay.py`, `./pay.py`, `b/pay.py` or `pay.py:2`."""
    if not isinstance(said, str):
        return None
    plain = re.sub(r":\d+$", "", said.replace("\\@", "@").replace("&lt;", "<").replace("\\", "/"))
    for tried in (said, plain, re.sub(r"^(?:\.?/|[ab]/)+", "", plain)):
        if tried in paths:
            return tried
    ends = [path for path in paths if path.endswith(f"/{plain}") or plain.endswith(f"/{path}")]
    return ends[0] if len(ends) == 1 else None
