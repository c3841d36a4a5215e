"""Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts and 1 rejects, with the reason on stderr.

The output may hold anything at all, and must never make this crash.
"""

import sys
from pathlib import Path


def check(_input: str, output: str, answer: str) -> None:
    printed, wanted = output.split(), answer.split()
    for got, expected in zip(printed, wanted):
        if got != expected:
            sys.exit(f"expected {expected}, got {got:.40}")

    if len(printed) < len(wanted):
        sys.exit("the output ends early")
    if len(printed) > len(wanted):
        sys.exit("the output goes on after its end")


check(*(Path(path).read_text(errors="replace") for path in sys.argv[1:4]))
