"""Has gdb go to the user's own line after a crash, which happens many calls below it."""

import json
import os

import gdb

with open("../sources.json", encoding="utf-8") as listing:
    OWN_FILES = {os.path.realpath(path) for path in json.load(listing).values()}


def is_own(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    return table is not None and os.path.realpath(table.fullname()) in OWN_FILES


def select_own_frame(event: gdb.StopEvent) -> None:
    newest = gdb.newest_frame()
    has_crashed = isinstance(event, gdb.SignalEvent) or "rust_panic" in (newest.name() or "")
    if not has_crashed or is_own(newest):
        return
    frame = newest.older()
    while frame is not None and not is_own(frame):
        frame = frame.older()
    if frame is not None:
        frame.select()
        gdb.execute("frame")


gdb.events.stop.connect(select_own_frame)
