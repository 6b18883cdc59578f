"""Reading and writing inside the repository. A pull request controls its paths and its symlinks."""

from __future__ import annotations

import os
import stat

from charter_hook.errors import CharterError


def inside(root: str, path: str) -> str:
    """The path from the root with its symlinks resolved. Refuses one that leaves the work tree."""
    try:
        relative = os.path.relpath(os.path.realpath(os.path.join(root, path)), root)
    except ValueError:  # another drive, or a NUL
        relative = os.pardir
    parts = relative.split(os.sep)
    # Windows and macOS open .git under other spellings too.
    if parts[0] == os.pardir or any(part.lower().rstrip(". ") in (".git", "git~1") for part in parts):
        cause = "this path leads outside the repository, or into .git"
        raise CharterError(cause, "Use a path inside the work tree.", path=path)
    return "/".join(parts)


def unlinked_path(root: str, path: str) -> str:
    """The full path of a file that we generate, which no symlink may redirect."""
    if os.path.normcase(inside(root, path)) != os.path.normcase(path):
        cause = "this is a symbolic link, or lies behind one, and charter-hook writes only plain files"
        raise CharterError(cause, "Move the link away, then run `charter-hook run`.", path=path)
    return os.path.join(root, path)


def read_bytes(full_path: str, most: int = -1) -> bytes | None:
    """None if there is no plain file there. Opening a named pipe would block."""
    try:
        if not stat.S_ISREG(os.stat(full_path).st_mode):
            return None
        with open(full_path, "rb") as file:
            return file.read(most)
    except (FileNotFoundError, NotADirectoryError):
        return None


def modules_in(package: str) -> list[str]:
    """The modules in one of our own folders. `pkgutil` is too slow to import on every commit."""
    names = os.listdir(os.path.join(os.path.dirname(__file__), package))
    return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")


def as_text(content: bytes | None) -> str | None:
    """A generated file's text, whatever line endings git checked it out with. An empty file is no file."""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n") if content and content.strip() else None


def write_atomically(full_path: str, content: bytes, scratch: str | None = None, *, durable: bool = True) -> None:
    """The file is whole before and after. The draft goes to `scratch` if it can, so a kill leaves no litter."""
    folder, name = os.path.split(full_path)
    os.makedirs(folder, exist_ok=True)
    if scratch is None or os.stat(scratch).st_dev != os.stat(folder).st_dev or not os.access(scratch, os.W_OK):
        scratch = folder
    draft = os.path.join(scratch, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(full_path):
            os.chmod(draft, stat.S_IMODE(os.stat(full_path).st_mode))
        try:
            os.replace(draft, full_path)
        except OSError:
            if scratch == folder:
                raise
            write_atomically(full_path, content, durable=durable)  # two mounts of one device
    except OSError as error:
        raise OSError(error.errno, error.strerror, full_path) from None
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
