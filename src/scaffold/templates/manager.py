"""Called as `manager FROM_0 TO_0 [FROM_1 TO_1 …]`, with two named pipes for each process of the solution,
and the test on stdin. It prints a score from 0 to 1, and its reason to stderr."""

import sys

MAX_LINE_BYTES = 1 << 20


def score(a: int, b: int, pipes: list[str]) -> float:
    for from_path, to_path in zip(pipes[::2], pipes[1::2]):
        with open(to_path, "w") as to, open(from_path, errors="replace") as source:
            print(a, b, file=to, flush=True)
            # The reply may be anything, or may never come.
            reply = source.readline(MAX_LINE_BYTES).strip()
        if reply != str(a + b):
            print(f"expected {a + b}, got `{reply:.40}`", file=sys.stderr)
            return 0
    return 1


if __name__ == "__main__":
    first, second = map(int, input().split())
    print(score(first, second, sys.argv[1:]))
