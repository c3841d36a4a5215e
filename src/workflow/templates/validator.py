"""Reads an input on stdin. Exit code 0 means that it is valid. JUDGE_GROUP names the test's group.

With `--constraints_file PATH` it reports which bounds the input reaches, for `judge verify`.
"""

import re
import sys
from pathlib import Path

report: list[str] = []


def numbers(name: str, count: int, low: int, high: int) -> list[int]:
    """One line of exactly `count` integers, with single spaces between them."""
    line = sys.stdin.buffer.readline().decode(errors="replace")
    if not line.endswith("\n"):
        sys.exit("a line is missing or has no newline")

    tokens = line[:-1].split(" ")
    for token in tokens:
        if not re.fullmatch("0|-?[1-9][0-9]{0,99}", token) or not low <= int(token) <= high:
            sys.exit(f"{name}: {token!r:.40} is not an integer from {low} to {high}")

    if len(tokens) != count:
        sys.exit(f"a line must hold {count} numbers")
    values = [int(token) for token in tokens]
    least, most = min(values), max(values)
    report.append(f"{name} {name} {least == low:d} {most == high:d} {least} {most} {low} {high}\n")
    return values


numbers("a,b", 2, -(10**9), 10**9)

if sys.stdin.buffer.read(1):
    sys.exit("the input goes on after its end")

if sys.argv[-2:-1] == ["--constraints_file"]:
    Path(sys.argv[-1]).write_text("".join(report))
