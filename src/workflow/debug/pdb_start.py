"""Runs a program under pdb, with a test on its stdin while pdb reads the terminal."""

import json
import os
import pdb
import sys
import traceback
import types

COMMAND = [sys.executable, os.path.abspath(sys.argv[0]), *sys.argv[1:]]
WORKING_FOLDER = os.getcwd()


class Debugger(pdb.Pdb):
    def do_run(self, _argument):
        """Start the program again, from the start of its input."""
        sys.stdout.flush()
        os.dup2(self.stdin.fileno(), 0)
        os.chdir(WORKING_FOLDER)
        os.execv(sys.executable, COMMAND)

    do_restart = do_run


def main():
    copy = sys.argv[1]
    with open("../sources.json", encoding="utf-8") as listing:
        real_path = json.load(listing).get(copy, copy)
    with open(copy, "rb") as source:
        code = compile(source.read(), real_path, "exec")

    # The descriptor itself is replaced, since programs also read with open(0) and os.read. pdb gets
    # streams of its own, which the program cannot close, and reads no further than each line.
    terminal = open(os.dup(0), "rb", buffering=0)
    screen = open(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(os.open("../stdin", os.O_RDONLY), 0)
    keyboard = types.SimpleNamespace(readline=lambda: terminal.readline().decode(), fileno=terminal.fileno)
    debugger = Debugger(stdin=keyboard, stdout=screen)
    sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
    sys.stdout.reconfigure(line_buffering=True)

    program = types.ModuleType("__main__")
    program.__file__ = copy
    sys.modules["__main__"] = program
    sys.argv = sys.argv[1:]
    sys.path[0] = os.path.dirname(copy)
    try:
        debugger.run(code, program.__dict__)
    except SystemExit as ending:
        print("The program exited with", ending.code or 0, file=screen)
    except Exception as error:
        calls = error.__traceback__
        while calls.tb_next and calls.tb_frame.f_code is not code:
            calls = calls.tb_next
        traceback.print_exception(type(error), error, calls)
        debugger.reset()
        debugger.interaction(None, calls)


main()
