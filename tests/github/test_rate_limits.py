import time

import pytest
from support.github_server import REPOSITORY, TOKEN

from charter_hook.github.api import Api, ApiError
from charter_hook.github.comment import keep_comment

NOW = 1_000_000


def spent(seconds):
    return {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(NOW + seconds)}


@pytest.fixture
def waits(github, monkeypatch):
    for name, value in github.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(time, "time", lambda: NOW)
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    return waits


def comment():
    return keep_comment(Api(REPOSITORY, TOKEN), 7, [], ["Something."])


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((403, {}, {"Retry-After": "7"}), 7),
        ((429, {}, spent(20)), 21),
        ((403, {}, spent(-5)), 1),
        ((403, {"message": "Over a secondary rate limit."}), 60),
        ((429, {}), 60),
    ],
)
def test_short_rate_limit_is_waited_out(github, waits, answer, seconds):
    answers = [answer]
    github.override = lambda method, path: answers.pop() if answers and method == "POST" and "comm" in path else None
    comment()
    assert (waits, len(github.comments)) == ([seconds], 1)


@pytest.mark.parametrize(("headers", "waited"), [(spent(3000), []), ({"Retry-After": "1"}, [1, 1]), ({}, [60, 60])])
def test_lasting_rate_limit_is_named_and_not_put_down_to_permissions(github, waits, headers, waited):
    github.override = lambda *_: (403, {"message": "API rate limit exceeded"}, headers)
    with pytest.raises(ApiError, match="rate limit") as raised:
        comment()
    assert (waits, "permissions" in str(raised.value)) == (waited, False)


def test_missing_permission_is_not_waited_for(github, waits):
    github.override = lambda *_: (403, {}, spent(20) | {"x-ratelimit-remaining": "999"})
    with pytest.raises(ApiError, match="pull-requests: write"):
        comment()
    assert waits == []


def test_a_passing_fault_is_tried_again_but_never_for_a_new_comment(github, waits):
    faults = [(502, {})]
    github.override = lambda method, path: faults.pop() if faults and method == "GET" else None
    comment()
    assert (waits, len(github.comments)) == ([1], 1)
    github.comments.clear()
    github.override = lambda method, path: (502, {}) if method == "POST" and "comm" in path else None
    with pytest.raises(ApiError, match="502"):
        comment()
    assert waits == [1]
