"""Called as `interactor INPUT LOG ANSWER`, with stdin and stdout connected to the solution.

Exit code 0 accepts and 1 rejects, with the reason on stderr. A checker, if there is one, then judges LOG.
"""

import sys
from pathlib import Path

MAX_LINE_BYTES = 1 << 20


def read_reply() -> str:
    """The solution's next line. It may be anything, or may never come."""
    line = sys.stdin.buffer.readline(MAX_LINE_BYTES)
    if not line:
        sys.exit("the solution ended too early")
    return line.decode(errors="replace").strip()


numbers = [int(token) for token in Path(sys.argv[1]).read_text().split()]
print(*numbers, flush=True)

reply = read_reply()
if reply != str(sum(numbers)):
    sys.exit(f"expected {sum(numbers)}, got {reply:.40}")
Path(sys.argv[2]).write_text(reply)
