"""Has gdb go to the user's own line after a crash, which happens many calls below it."""

import json
import os

import gdb

with open("../sources.json", encoding="utf-8") as listing:
    OWN_FILES = {os.path.realpath(path) for path in json.load(listing).values()}


def is_own(frame):
    table = frame.find_sal().symtab
    return table is not None and os.path.realpath(table.fullname()) in OWN_FILES


def select_own_frame(event):
    frame = gdb.newest_frame()
    has_crashed = isinstance(event, gdb.SignalEvent) or "rust_panic" in (frame.name() or "")
    if not has_crashed or is_own(frame):
        return
    while frame is not None and not is_own(frame):
        frame = frame.older()
    if frame is not None:
        frame.select()
        gdb.execute("frame")


gdb.events.stop.connect(select_own_frame)
