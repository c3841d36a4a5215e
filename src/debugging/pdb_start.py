"""Runs a program under pdb, with a test on its stdin while pdb reads the terminal."""

import bdb
import io
import json
import os
import pdb
import sys
import threading
import traceback
import types
from typing import IO, cast

COMMAND = [sys.executable, os.path.abspath(sys.argv[0]), *sys.argv[1:]]
WORKING_FOLDER = os.getcwd()
# Carries the breakpoints over a restart.
BREAKPOINTS = "JUDGE_BREAKPOINTS"
# The program takes the name `__main__`, and pdb is not to step through this file.
__name__ = "judge_debug"


class Debugger(pdb.Pdb):
    def do_run(self, arg: str) -> None:
        """Start the program again, from the start of its input."""
        kept = [(it.file, it.line, it.temporary, it.cond) for it in bdb.Breakpoint.bpbynumber if it]
        os.environ[BREAKPOINTS] = json.dumps(kept)
        os.dup2(self.stdin.fileno(), 0)
        os.chdir(WORKING_FOLDER)
        os.execv(sys.executable, COMMAND)

    def do_quit(self, arg: str) -> None:
        """End the program and the debugger."""
        os._exit(0)

    do_restart = do_run
    do_q = do_exit = do_EOF = do_quit

    def examine(self, error: BaseException) -> None:
        """Shows an exception without the calls that started the program, and stops where it was raised."""
        sys.settrace(None)
        calls = error.__traceback__
        starters = (main.__code__.co_filename, threading.__file__)
        while calls and calls.tb_next and calls.tb_frame.f_code.co_filename in starters:
            calls = calls.tb_next
        traceback.print_exception(type(error), error, calls, file=self.stdout)
        self.reset()
        self.interaction(None, calls)

    def examine_thread(self, ending: threading.ExceptHookArgs) -> None:
        if ending.exc_value and ending.exc_type is not SystemExit:
            self.examine(ending.exc_value)


def take_terminal() -> Debugger:
    """The descriptor itself is replaced, since programs also read with open(0) and os.read."""
    # Unbuffered, so that a restart loses nothing that was typed ahead.
    terminal = open(os.dup(0), "rb", buffering=0)
    keyboard = types.SimpleNamespace(readline=lambda: terminal.readline().decode(), fileno=terminal.fileno)
    screen = open(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(os.open("../stdin", os.O_RDONLY), 0)
    cast(io.TextIOWrapper, sys.stdout).reconfigure(line_buffering=True)
    return Debugger(stdin=cast(IO[str], keyboard), stdout=screen, skip=[__name__])


def main() -> None:
    copy = sys.argv[1]
    with open("../sources.json", encoding="utf-8") as listing:
        real_path = json.load(listing).get(copy, copy)
    with open(copy, "rb") as source:
        code = compile(source.read(), real_path, "exec")

    debugger = take_terminal()
    for kept in json.loads(os.environ.pop(BREAKPOINTS, "[]")):
        debugger.set_break(*kept)
    sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
    # Solutions often run in a thread, for its larger stack.
    threading.settrace(debugger.trace_dispatch)
    threading.excepthook = debugger.examine_thread

    program = types.ModuleType("__main__")
    program.__file__ = copy
    sys.modules["__main__"] = program
    sys.argv = sys.argv[1:]
    sys.path[0] = os.path.dirname(copy)
    # Not `debugger.run`, whose end would also end the debugging of threads that are still at work.
    debugger.reset()
    sys.settrace(debugger.trace_dispatch)
    try:
        exec(code, program.__dict__)
    except SystemExit as ending:
        print("The program exited with", ending.code or 0, file=debugger.stdout)
    except Exception as error:
        debugger.examine(error)
    sys.settrace(None)


main()
