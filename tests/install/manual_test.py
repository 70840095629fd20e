#!/usr/bin/env python3
"""The manual page has the commands, options and defaults that wick-host --help gives."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(os.environ["WICK_TESTS"], "..", "docs", "wick-host.1")
SHARED = "Options of every command"


def help_of(*command: str) -> str:
    arguments = [os.environ["WICK_HOST"], *command, "--help"]
    return subprocess.run(arguments, check=True, capture_output=True, text=True).stdout


def subsections(text: str) -> dict[str, str]:
    return dict(re.findall(r"^\.Ss (.*?)\n(.*?)(?=^\.S[sh] |\Z)", text, re.M | re.S))


def options_in_page(parts: dict[str, str], command: str) -> dict[str, str]:
    """Maps each option to its entry, including those of the subsections that the command cites."""
    cited = re.findall(r"^\.Sx (Options .*?)(?: [.,])?$", parts[command], re.M)
    text = "".join(parts[title] for title in [command, SHARED, *cited])
    return dict(re.findall(r"^\.It Fl -(\S+)(.*?)(?=^\.(?:It|El))", text, re.M | re.S))


def differences(parts: dict[str, str], command: str) -> list[str]:
    listed = options_in_page(parts, command)
    found = []
    for name, value, meaning in re.findall(r"^  --(\S+)( \S+)?  +(.*)", help_of(command), re.M):
        entry = listed.pop(name, None)
        default = re.search(r"\(default:? (\S+)\)", meaning)
        if entry is None:
            found.append(f"the page lacks --{name}")
        elif bool(value) == entry.startswith("\n"):
            found.append(f"--{name} takes {'a' if value else 'no'} value")
        elif default and not re.search(rf"default is\s(\.\w+ )?{re.escape(default[1])} ?\.", entry):
            found.append(f"the default of --{name} is {default[1]}")
    found += [f"there is no --{name}" for name in listed]
    return [f"{command}: {text}" for text in found]


def check(page: str) -> list[str]:
    commands = re.findall(r"^  (\w+)  ", help_of(), re.M)
    described = subsections(page.split(".Sh COMMANDS\n")[1])
    if set(commands) != set(described):
        odd = sorted(set(commands) ^ set(described))
        return [f"the page and --help differ in: {' '.join(odd)}"]
    return [text for command in commands for text in differences(subsections(page), command)]


def main() -> int:
    page = PAGE.read_text(encoding="utf-8")
    found = check(page)
    for right, wrong in [
        (".Ss info", ".Ss inform"),
        ("Fl -dry-run", "Fl -dry"),
        ("Fl -worst Ar n", "Fl -worst"),
        ("default is 10", "default is 100"),
    ]:
        if not check(page.replace(right, wrong)):
            found.append(f"this test misses '{wrong}' in place of '{right}'")
    print("\n".join(found))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
