"""Read and write files safely inside the repository, whose paths and symlinks a pull request controls."""

from __future__ import annotations

import os
import stat
import time

from charter_hook.errors import CharterError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_HELD = (5, 32)  # Windows' codes for "access denied" and "sharing violation"
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0)  # seconds; a virus scanner or an indexer lets go within them
_BRIEF_PAUSES = _PAUSES[:2]  # for a file that is not worth a wait


def inside(root: str, path: str) -> str:
    """Resolve a path's symlinks and letter case, and return it from the root. Refuse one that leaves the work tree."""
    return "/".join(_as_spelled(root, _parts_inside(root, path)))


def _parts_inside(root: str, path: str) -> list[str]:
    try:
        relative = os.path.relpath(full := os.path.realpath(os.path.join(root, path)), root)
        if relative.startswith(os.pardir + os.sep):  # perhaps only by the case of a folder above
            relative = os.path.relpath(_spelled_from_top(full), _spelled_from_top(root))
    except ValueError:  # another drive, or a NUL
        relative = os.pardir
    parts = relative.split(os.sep)
    # Windows and macOS open .git under other spellings too.
    if parts[0] == os.pardir or any(part.lower().rstrip(". ") in (".git", "git~1") for part in parts):
        cause = "this path leads outside the repository, or into .git"
        raise CharterError(cause, "Use a path inside the work tree.", path=path)
    return parts


def _spelled_from_top(full_path: str) -> str:
    top, *parts = full_path.split(os.sep)
    return os.sep.join([top, *_as_spelled(top + os.sep, parts)])


def _as_spelled(folder: str, parts: list[str]) -> list[str]:
    """Spell each part of a path as the disk does. macOS opens `readme.md` as `README.md`, but git knows only one."""
    spelled = []
    for part in parts:
        name, other = part, part.swapcase()
        if other != part and all(os.path.lexists(os.path.join(folder, each)) for each in (other, part)):
            try:
                alike = [each for each in os.listdir(folder) if each.lower() == part.lower()]
            except OSError:
                alike = []
            name = alike[0] if len(alike) == 1 else part
        spelled.append(name)
        folder = os.path.join(folder, name)
    return spelled


def unlinked_path(root: str, path: str) -> str:
    """Return the full path of a file that we generate. Refuse it if a symlink would redirect the write."""
    if os.path.normcase("/".join(_parts_inside(root, path))) != os.path.normcase(path):
        cause = "this is a symbolic link, or lies behind one, and charter-hook writes only plain files"
        raise CharterError(cause, "Move the link away, then run `charter-hook run`.", path=path)
    return os.path.join(root, path)


def read_bytes(full_path: str, most: int = -1) -> bytes | None:
    """Read a plain file, or return None if there is none. Opening a named pipe would block."""
    try:
        if not stat.S_ISREG(os.stat(full_path).st_mode):
            return None
        with open(full_path, "rb") as file:
            return file.read(most)
    except (FileNotFoundError, NotADirectoryError):
        return None


def modules_in(package: str) -> list[str]:
    """List the modules in one of our own folders. `pkgutil` is too slow to import on every commit."""
    names = os.listdir(os.path.join(os.path.dirname(__file__), package))
    return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")


def as_text(content: bytes | None) -> str | None:
    """Decode a file that we generated, with LF line endings whatever git checked out. Return None for an empty file."""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n") if content and content.strip() else None


def patiently(change: Callable[..., None], *paths: str, pauses: tuple[float, ...] = _PAUSES) -> None:
    """Rename or delete a file, with a few retries: Windows refuses both while another program has it open."""
    for pause in pauses:
        try:
            return change(*paths)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD:
                raise
        time.sleep(pause)
    try:
        return change(*paths)
    except PermissionError as error:
        raise PermissionError(error.errno, "it is read-only, or open in another program", paths[-1]) from None


def write_atomically(full_path: str, content: bytes, scratch: str | None = None, *, durable: bool = True) -> None:
    """Write a file so that it is never half written.

    The draft goes in `scratch` if possible, so a kill leaves no litter.
    """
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
            patiently(os.replace, draft, full_path, pauses=_PAUSES if durable else _BRIEF_PAUSES)
        except OSError:
            if scratch == folder:
                raise
            write_atomically(full_path, content, durable=durable)  # two mounts of one device
    except OSError as error:
        raise OSError(error.errno, error.strerror, full_path) from None
    finally:
        if os.path.exists(draft):
            os.chmod(draft, stat.S_IWRITE)  # Windows deletes no read-only file
            os.unlink(draft)
