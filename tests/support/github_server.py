"""A loopback stand-in for GitHub: git's HTTP protocol over a bare repository, and a little of the API."""

import base64
import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from markdown_it import MarkdownIt
from support.loopback import LoopbackServer, QuietHandler
from support.repos import Repo, Result

REPOSITORY, TOKEN, BOT, BRANCH = "team/app", "token-of-the-workflow", "github-actions[bot]", "topic"
BASIC = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class GitHubServer(LoopbackServer):
    def __init__(self, folder):
        """Serves the bare repository `folder/team/app.git`. Pull request 7 is from `topic` into `main`."""
        super().__init__(_Handler)
        self.folder, self.bare = folder, Repo(Path(folder, f"{REPOSITORY}.git"))
        self.comments, self.requests = [], []
        self.login, self.may_push = BOT, True
        self.before_push = []  # each is called once, as a push arrives
        self.override = None  # given a method and a path, may return a status, a body and headers
        self.environment = {
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_API_URL": f"{self.url}/api",
            "GITHUB_GRAPHQL_URL": f"{self.url}/graphql",
            "GITHUB_REPOSITORY": REPOSITORY,
        }

    def add_comment(self, login, body):
        number = len(self.comments) + 1
        url = f"{self.url}/{REPOSITORY}/pull/7#issuecomment-{number}"
        self.comments.append({"id": number, "user": {"login": login}, "body": body, "html_url": url})
        return self.comments[-1]

    def api(self, method, path, query, body):
        size, page = int(query.get("per_page", 30)), int(query.get("page", 1))
        window = slice(size * (page - 1), size * page)
        if method != "GET" and len(body["body"]) > 65_536:
            return 422, {}
        if (method, path) == ("GET", "issues/7/comments"):
            return 200, self.comments[window]
        if (method, path) == ("POST", "issues/7/comments"):
            return 201, self.add_comment(self.login, body["body"])
        if method == "PATCH" and (found := re.fullmatch(r"issues/comments/(\d+)", path)):
            self.comments[int(found[1]) - 1].update(body)
            return 200, self.comments[int(found[1]) - 1]
        if path == "pulls/7/files":
            rows = re.findall(
                r"(?:R\d+\0([^\0]+)|[AMDT])\0([^\0]+)\0",
                self.bare.git("diff", "--name-status", "-z", f"main...{BRANCH}"),
            )
            files = [{"filename": new} | ({"previous_filename": old} if old else {}) for old, new in rows]
            return 200, files[:3000][window]
        if found := re.fullmatch(r"compare/(\w+)\.\.\.(\w+)", path):
            return 200, {"merge_base_commit": {"sha": self.bare.git("merge-base", *found.groups()).strip()}}
        if path.startswith("contents/"):
            shown = self.bare.call("git", "show", f"{query['ref']}:{path.removeprefix('contents/')}")
            return (404, {}) if shown.code else (200, shown.out.encode())
        return 404, {}


class _Handler(QuietHandler):
    def respond(self):
        server, url = self.server, urlsplit(self.path)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append((self.command, self.path))
        is_git = url.path.startswith(f"/{REPOSITORY}.git/")
        if server.override and (answer := server.override(self.command, self.path)):
            self.send(*answer)
        elif self.headers.get_all("Authorization") != [f"Basic {BASIC}" if is_git else f"Bearer {TOKEN}"]:
            self.send(401, {})
        elif is_git:
            self.send(*self.git(url, content))
        elif url.path == "/graphql":
            self.send(200, {"data": {"viewer": {"login": server.login}}})
        else:
            path = unquote(url.path).removeprefix(f"/api/repos/{REPOSITORY}/")
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            self.send(*server.api(self.command, path, query, json.loads(content or "null")))

    do_GET = do_POST = do_PATCH = respond

    def git(self, url, content):
        server = self.server
        if "git-receive-pack" in self.path and not server.may_push:
            return 403, b"Write access to repository not granted.", {"Content-Type": "text/plain"}
        if url.path.endswith("/git-receive-pack") and server.before_push:
            server.before_push.pop(0)()
        environment = {
            **os.environ,
            "GIT_PROJECT_ROOT": str(server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REMOTE_USER": "workflow",
        }
        done = subprocess.run(["git", "http-backend"], input=content, capture_output=True, env=environment, timeout=60)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return int(headers.pop("Status", "200")[:3]), body, headers

    def send(self, status, body, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**(headers or {}), "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


class Hosted:
    """A developer's clone, the bare repository that it pushes to, and checkouts like those of actions/checkout."""

    def __init__(self, folder):
        self.folder, self.served, self.runs = folder, folder / "served", 0
        self.bare = Repo.create(self.served / f"{REPOSITORY}.git", "--bare")
        self.dev = Repo.create(folder / "dev")
        self.dev.git("remote", "add", "origin", str(self.bare.path))

    def push(self, message="Change"):
        self.dev.git("add", "-A")
        self.dev.git("commit", "-q", "--allow-empty", "-m", message)
        self.dev.git("push", "-q", "origin", "HEAD")
        return self.dev.git("rev-parse", "HEAD").strip()

    def pull(self, branch="main"):
        self.dev.git("pull", "-q", "--ff-only", "origin", branch)

    def tip(self, ref="main"):
        return self.bare.git("rev-parse", ref).strip()

    def check_out(self, event="push", ref="refs/heads/main", head_repository=REPOSITORY, state="open", at=None):
        """A shallow, detached checkout, with the event's variables. `at` is actions/checkout's `ref`."""
        self.runs += 1
        payload = {"ref": ref}
        if event.startswith("pull_request"):
            ref, base, head = "refs/pull/7/merge", self.tip(), self.tip(BRANCH)
            tree = self.bare.git("merge-tree", "--write-tree", base, head).strip()
            merge = self.bare.git("commit-tree", tree, "-p", base, "-p", head, "-m", "Merge").strip()
            self.bare.git("update-ref", ref, merge)
            head = {"ref": BRANCH, "sha": head, "repo": {"full_name": head_repository}}
            pull = {"number": 7, "state": state, "head": head, "base": {"ref": "main", "sha": base}}
            payload = {"number": 7, "pull_request": pull}
            ref = "refs/heads/main" if event == "pull_request_target" else ref
        checkout = Repo.create(self.folder / f"run-{self.runs}" / "app")
        checkout.git("fetch", "-q", "--depth=1", self.bare.path.as_uri(), f"{at or ref}:refs/remotes/origin/event")
        checkout.git("checkout", "-q", "--detach", "FETCH_HEAD")
        (checkout.path.parent / "event.json").write_text(json.dumps(payload))
        return checkout, {
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(checkout.path.parent / "event.json"),
            "GITHUB_REF": ref,
            "GITHUB_WORKSPACE": str(checkout.path),
            "GITHUB_SHA": self.tip(ref),
        }


def outside_code(markdown):
    """All that GitHub would act on: everything but code."""
    tokens = [child for token in MarkdownIt().parse(markdown) for child in token.children or [token]]
    return " ".join(f"{t.type} {t.content}" for t in tokens if t.type not in ("fence", "code_inline"))


class Step(Result):
    """What the runner gets back from the Action."""

    def __init__(self, result, folder):
        super().__init__(result.code, result.out, result.err)
        outputs, self.summary = (Path(folder, name).read_text("utf-8") for name in ("outputs", "summary"))
        self.outputs = dict(line.split("=", 1) for line in outputs.splitlines())
        self.commands = [line for line in self.text.splitlines() if line.lstrip().startswith("::") or "##[" in line]
