"""Reads an input on stdin. Exit code 0 means that it is valid. JUDGE_GROUP names the test's group.

With `--constraints_file PATH` it reports which bounds the input reaches, for `judge verify`.
"""

import io
import re
import sys
from pathlib import Path

text = sys.stdin.buffer.read().decode(errors="replace")
source = io.StringIO(text, newline="")
# For each variable, at most one line for each bound, and one for neither.
report: dict[tuple[str, bool, bool], str] = {}


def number(name: str, low: int, high: int, end: str) -> int:
    """An integer with no plus sign and no leading zeros, and then exactly the character `end`."""
    start = source.tell()
    stop = text.find(end, start)
    if stop < 0:
        sys.exit("a number or its separator is missing")
    token = source.read(stop + 1 - start)[:-1]

    if not re.fullmatch("0|-?[1-9][0-9]{0,99}", token) or not low <= int(token) <= high:
        sys.exit(f"{name}: {token!r:.40} is not an integer from {low} to {high}")
    value = int(token)
    key = (name, value == low, value == high)
    if key not in report:
        report[key] = f"{name} {name} {value == low:d} {value == high:d} {value} {value} {low} {high}\n"
    return value


number("a", -(10**9), 10**9, " ")
number("b", -(10**9), 10**9, "\n")

if source.read(1):
    sys.exit("the input goes on after its end")

if sys.argv[-2:-1] == ["--constraints_file"]:
    Path(sys.argv[-1]).write_text("".join(report.values()))
