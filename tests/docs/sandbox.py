"""A folder in which the docs' commands work as written, with an installed Wick and small worlds."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

ROOT = Path(os.environ["WICK_TESTS"], "..").resolve()
# Where the docs keep a world. The folder is also HOME.
WORLDS = ["world", "saves/A", ".minecraft/saves/World"]
# The real ./dev would build first, and in another folder.
DEV = """#!/bin/sh
case $1 in
host) shift ;;
demo) ;;
*) echo "the docs' test does not run ./dev $1: mark the block 'sh options'" >&2 && exit 2 ;;
esac
exec wick-host "$@"
"""


class Failure(Exception):
    """A block is wrong."""


def write_program(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")
    path.chmod(0o700)


class Sandbox:
    def __init__(self, scratch: Path, build: Path, compiler: list[str]) -> None:
        self.build = build
        self.scratch = scratch
        self.folder = scratch / "template"
        self.folder.mkdir()
        self.environment = dict(os.environ, SLURM_ARRAY_TASK_ID="3")
        self.install(compiler)
        write_program(self.folder / "dev", DEV)
        (self.folder / "host-stub").symlink_to(ROOT / "host-stub")
        self.run("wick-host generate --radius 2 --out ../world.wickworld")
        for world in WORLDS:
            self.run(f"wick-host unpack ../world.wickworld --out {world}")

    def install(self, compiler: list[str]) -> None:
        stage, tools = self.scratch / "stage", self.scratch / "tools"
        install = ["meson", "install", "-C", str(self.build), "--no-rebuild"]
        self.run(shlex.join([*install, "--destdir", str(stage)]))
        tools.mkdir()
        described = next(stage.rglob("wick.pc")).read_text(encoding="utf-8")
        (tools / "wick.pc").write_text(re.sub(r"(?m)^(\w+)=/", rf"\1={stage}/", described), "utf-8")
        (tools / "wick-host").symlink_to(next(stage.rglob("wick-host")))
        path = os.environ["PATH"]
        script = f'#!/bin/sh\nPATH={shlex.quote(path)} exec {shlex.join(compiler)} "$@"\n'
        write_program(tools / "cc", script)
        self.environment.update(PATH=f"{tools}:{path}", PKG_CONFIG_PATH=str(tools))

    def renew(self) -> None:
        """Forgets all that earlier commands did."""
        self.folder = self.scratch / "home"
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.scratch / "template", self.folder, symlinks=True)
        self.environment["HOME"] = str(self.folder)

    def attempt(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def run(self, script: str) -> str:
        result = self.attempt(script)
        if result.returncode != 0:
            raise Failure(f"status {result.returncode} from:\n{script}\n{result.stdout}")
        return result.stdout

    def write(self, name: str, text: str) -> str:
        """Returns the name, quoted for the shell."""
        (self.folder / name).write_text(text, encoding="utf-8")
        return shlex.quote(name)
