"""Cloning a git repository, and moving a clone to a commit without losing anything in it."""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from stormgen.base.errors import StormgenError
from stormgen.base.files import once_released
from stormgen.base.git import GitRefusedError, run_git

_FETCHED = "refs/remotes/stormgen"  # apart from the remotes that the clone's owner uses
_SETTINGS = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",  # others, such as ext::, run a command
    "GIT_TERMINAL_PROMPT": "0",  # for a mistyped URL, GitHub asks for a password
}
# Set while a git hook runs. They would lead git to the project's own repository.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Clone:
    """The working copy in a folder. Each `commit` is hexadecimal, whole or its start."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def create(cls, url: str, folder: Path, commit: str = "") -> "Clone":
        """Clone into a new or empty folder, at the commit or else the newest. Whole, or not at all.

        Links become plain files, as on Windows, so that none leads out of the clone.
        """
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".stormgen-", dir=folder.parent) as scratch:
            options = ("--quiet", "--no-checkout", "--config", "core.symlinks=false")
            cls(Path(scratch))._git("clone", *options, "--", url, "clone")
            new = cls(Path(scratch, "clone"))
            new._git("reset", "--quiet", "--hard", new._whole(commit or "HEAD"))
            if folder.exists():
                folder.rmdir()
            once_released(partial(new.folder.rename, folder))
        return cls(folder)

    def head(self) -> str:
        """The commit that it is at."""
        return self._whole("HEAD")

    def origin(self) -> str:
        """The URL that it was cloned from."""
        return self._git("config", "--default", "", "--get", "remote.origin.url")

    def has_edits(self) -> bool:
        """Whether a file of its commit has been changed."""
        return bool(self._git("status", "--porcelain", "--untracked-files=no"))

    def has_own_commits(self) -> bool:
        """Whether it is at a commit that was made here, and not fetched."""
        return bool(self._git("rev-list", "--max-count=1", "HEAD", "--not", "--remotes", "--tags"))

    def move(self, url: str, commit: str = "") -> None:
        """Go to the commit, or else to the newest at the URL. No file that git lacks is replaced.

        The clone stays on its branch, since LifeBoatAPI updates it with `git pull`.
        """
        if not (commit and self._find(commit)):
            refs = (f"+refs/{kind}/*:{_FETCHED}/{kind}/*" for kind in ("heads", "tags"))
            self._git("fetch", "--quiet", "--no-tags", "--", url, f"+HEAD:{_FETCHED}/newest", *refs)
        target = self._whole(commit or f"{_FETCHED}/newest")
        branch = self._git("branch", "--show-current")
        onto = ("-B", branch) if branch else ("--detach",)
        self._git("checkout", "--quiet", "--no-overwrite-ignore", *onto, target, "--")

    def _find(self, ref: str) -> str:
        try:
            return self._git("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        except GitRefusedError:
            return ""

    def _whole(self, ref: str) -> str:
        if found := self._find(ref):
            return found
        if ref == "HEAD":
            raise StormgenError("the repository has no commits", hint="check its URL")
        hint = "give a commit that is on one of its branches or tags"
        raise StormgenError(f"the repository has no commit {ref}", hint=hint)

    def _git(self, *arguments: str) -> str:
        environment = {key: value for key, value in os.environ.items() if key not in _REDIRECTIONS}
        # If this clone is damaged, git must not work on a repository round it.
        environment |= _SETTINGS | {"GIT_CEILING_DIRECTORIES": str(self.folder.resolve().parent)}
        return os.fsdecode(run_git(self.folder, *arguments, environment=environment)).strip()
