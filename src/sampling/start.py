"""Runs a program, which writes a traceback at each tick of its CPU time.

A handler in Python would run only after a long operation, and blame the next line. faulthandler runs at once.
"""


def start() -> None:
    import atexit
    import faulthandler
    import os
    import signal
    import sys

    tracebacks, interval, source = sys.argv[1:4]
    del sys.argv[:3]
    sys.path[0] = os.path.dirname(source)
    with open(source, "rb") as file:
        code = compile(file.read(), source, "exec")

    names = sys.modules["__main__"].__dict__
    del names["start"]
    names.update(__file__=source, __doc__=None)
    faulthandler.register(signal.SIGPROF, os.open(tracebacks, os.O_WRONLY | os.O_APPEND), all_threads=False)
    atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_PROF, float(interval), float(interval))
    exec(code, names)


start()
