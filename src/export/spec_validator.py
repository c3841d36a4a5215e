"""Validates an input by spec.json, which is the problem's input.spec after parsing.

The arguments are the groups that the test belongs to. It exits with 42 if the input is valid, and with 43 if not.
Each variable has a column with its value in every row of its level. A level is a list or a repeat.
"""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Evaluator = Callable[[], Any]
LEAST, MOST = -(2**127), 2**127 - 1
INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,18}")
TOKEN_END, LINE_END = re.compile(rb"[ \n]"), re.compile(rb"\n")
WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


class InvalidError(Exception):
    """The input is not as the spec says."""


class AbsentError(Exception):
    """An expression speaks of an element that is not there, so its constraint holds."""


def require(condition: bool, cause: str) -> None:
    if not condition:
        raise InvalidError(cause)


def clamped(value: int) -> int:
    return max(LEAST, min(MOST, value))


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ZeroDivisionError
    return clamped(base ** min(exponent, 128 + exponent % 2))


def character(text: bytes, index: int) -> bytes:
    if not 1 <= index <= len(text):
        raise AbsentError
    return text[index - 1 : index]


def is_prime(number: int) -> bool:
    if not 2 <= number < 2**64 or any(number % witness == 0 for witness in WITNESSES):
        return number in WITNESSES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    return all(
        pow(witness, (number - 1) >> twos, number) == 1
        or any(pow(witness, (number - 1) >> (twos - step), number) == number - 1 for step in range(twos))
        for witness in WITNESSES
    )


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": lambda a, b: clamped(a + b),
    "Subtract": lambda a, b: clamped(a - b),
    "Multiply": lambda a, b: clamped(a * b),
    "Divide": operator.floordiv,
    "Remainder": operator.mod,
    "Power": power,
    "Min": min,
    "Max": max,
    "Gcd": math.gcd,
    "AtMost": operator.le,
    "Less": operator.lt,
    "Equal": operator.eq,
    "Unequal": operator.ne,
    "CompareTexts": lambda a, b: (a > b) - (a < b),
    "Character": character,
}


def tagged(value: Any) -> tuple[str, Any]:
    """Splits an enum of the JSON into its variant and its content."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def members(words: list[int]) -> bytes:
    return bytes(byte for byte in range(256) if words[byte // 64] >> byte % 64 & 1)


def spells(pieces: list[tuple[bytes, int, int]], word: bytes) -> bool:
    """Each piece is its characters, and its least and most count."""
    if len(pieces) == 1:
        allowed, least, most = pieces[0]
        return least <= len(word) <= most and not word.translate(None, allowed)
    reached = [True] + [False] * len(word)
    for allowed, least, most in pieces:
        run_start, latest, before, reached = 0, -1, reached, []
        for end in range(len(word) + 1):
            if end and word[end - 1] not in allowed:
                run_start = end
            if end >= least and before[end - least]:
                latest = end - least
            reached.append(latest >= run_start and end - latest <= most)
    return reached[-1]


def has_property(name: str, rows: list[Any], vertices: int) -> bool:
    if name == "Sorted":
        return rows == sorted(rows)
    if name == "Permutation":
        return sorted(rows) == [(value + 1,) for value in range(len(rows))]
    if name == "Distinct":
        return len(set(rows)) == len(rows)
    if name == "Simple":
        return len({(min(edge), max(edge)) for edge in rows if edge[0] != edge[1]}) == len(rows)
    if any(not 1 <= vertex <= vertices for edge in rows for vertex in edge):
        return False
    following: dict[int, list[int]] = {}
    waiting: dict[int, int] = {}
    for u, v in rows:
        following.setdefault(u, []).append(v)
        waiting[v] = waiting.get(v, 0) + 1
        if name != "Acyclic":
            following.setdefault(v, []).append(u)
    if name == "Acyclic":
        free = [vertex for vertex in following if vertex not in waiting]
        for vertex in free:
            for other in following.get(vertex, []):
                waiting[other] -= 1
                free.extend([] if waiting[other] else [other])
        return not any(waiting.values())
    found, seen = [1], {1}
    for vertex in found:
        found.extend(set(following.get(vertex, [])) - seen)
        seen.update(following.get(vertex, []))
    return len(seen) >= vertices and (name == "Connected" or len(rows) == max(vertices - 1, 0))


class Validator:
    def __init__(self, spec: Any, text: bytes) -> None:
        self.spec, self.text = spec, text
        self.offset, self.is_line_empty, self.is_in_line = 0, True, False
        self.columns: list[list[Any]] = [[] for _ in spec["variables"]]
        self.starts = [[0] for _ in spec["levels"]]
        self.rows = [0 for _ in spec["levels"]]
        self.parents: list[int] = [level["parent"] for level in spec["levels"]]
        self.counts = [self.compile(level["count"]) for level in spec["levels"]]

    def compile(self, expr: Any, is_text: bool = False) -> Evaluator:
        kind, content = tagged(expr)
        if kind == "Constant":
            start, length = divmod(content, 2**32)
            value = bytes(self.spec["literals"][start : start + length]) if is_text else content
            return lambda: value
        if kind == "Variable":
            column, level, rows = self.columns[content], self.spec["variables"][content]["level"], self.rows
            return lambda: column[rows[level]]
        if kind == "Index":
            return lambda: self.rows[content] - self.first_row(content) + 1
        if kind == "Element":
            indices = [self.compile(index) for index in content[1]]
            return lambda: self.element(content[0], indices)
        if kind == "Unary":
            operand = self.compile(content[1])
            return (lambda: clamped(abs(operand()))) if content[0] == "Abs" else lambda: is_prime(operand())
        if kind == "Fold":
            return self.compile_fold(content)
        name, (left, right) = content
        a = self.compile(left, name in ("CompareTexts", "Character"))
        b = self.compile(right, name == "CompareTexts")
        if name in ("And", "Or"):
            return (lambda: a() and b()) if name == "And" else lambda: a() or b()
        apply = OPERATORS[name]
        return lambda: apply(a(), b())

    def compile_fold(self, fold: Any) -> Evaluator:
        term, level, apply = self.compile(fold["term"]), fold["level"], OPERATORS[fold["operator"]]
        results: dict[int, Any] = {}

        def evaluate() -> Any:
            parent_row = self.rows[self.parents[level]]
            if parent_row not in results:
                result = 0 if fold["operator"] == "Add" else None
                for _ in self.each_row([level]):
                    try:
                        result = term() if result is None else apply(result, term())
                    except AbsentError:
                        continue
                results[parent_row] = result
            if results[parent_row] is None:
                raise AbsentError
            return results[parent_row]

        return evaluate

    def element(self, variable: int, indices: list[Evaluator]) -> Any:
        levels = self.path(0, self.spec["variables"][variable]["level"])[-len(indices) :]
        row = self.rows[self.parents[levels[0]]]
        for level, index in zip(levels, indices):
            ends, position = self.starts[level][row : row + 2], index() - 1
            if len(ends) < 2 or not 0 <= position < ends[1] - ends[0]:
                raise AbsentError
            row = ends[0] + position
        if row >= len(self.columns[variable]):
            raise AbsentError
        return self.columns[variable][row]

    def path(self, outer: int, inner: int) -> list[int]:
        return [] if inner == outer else [*self.path(outer, self.parents[inner]), inner]

    def first_row(self, level: int) -> int:
        return self.starts[level][self.rows[self.parents[level]]]

    def each_row(self, path: list[int]) -> Iterator[None]:
        if not path:
            yield
            return
        level, present = path[0], self.rows[path[0]]
        for row in range(self.first_row(level), self.starts[level][self.rows[self.parents[level]] + 1]):
            self.rows[level] = row
            yield from self.each_row(path[1:])
        self.rows[level] = present

    def expect(self, condition: bool, what: str) -> None:
        if not condition:
            line = self.text.count(b"\n", 0, self.offset) + 1
            raise InvalidError(f"line {line}: expected {what}")

    def skip(self, sign: bytes, what: str) -> None:
        self.expect(self.text.startswith(sign, self.offset), what)
        self.offset += len(sign)

    def peek(self, has_spaces: bool) -> bytes:
        end = (LINE_END if has_spaces else TOKEN_END).search(self.text, self.offset)
        return self.text[self.offset : end.start() if end else None]

    def starts_with(self, tokens: str) -> bool:
        end = self.offset + len(tokens.encode())
        return self.text.startswith(tokens.encode(), self.offset) and self.text[end : end + 1] in b" \n"

    def read(self, parts: list[Any]) -> None:
        for kind, content in map(tagged, parts):
            if kind in ("Literal", "Value") and not self.is_line_empty:
                self.skip(b" ", "another value")
            if kind == "Literal":
                self.expect(self.starts_with(content), content)
                self.offset, self.is_line_empty = self.offset + len(content.encode()), False
            elif kind == "Value":
                self.read_value(content)
            elif kind == "Line":
                self.is_in_line = True
                self.read(content)
                self.skip(b"\n", "the end of the line")
                self.is_in_line, self.is_line_empty = False, True
            elif kind == "Repeat" and content["counter"] is not None:
                self.read_open_ended(content)
            elif kind == "Repeat":
                self.read_rows(content, self.counts[content["level"]]())
            else:
                fits = [self.starts_with(token) for token, _ in content["branches"]]
                self.expect(any(fits), "one of the fixed tokens")
                self.columns[content["choice"]].append(fits.index(True))
                for index, (_, branch) in enumerate(content["branches"]):
                    self.read_rows(branch, int(index == fits.index(True)))

    def read_value(self, variable: int) -> None:
        name = self.spec["variables"][variable]["name"]
        kind, details = tagged(self.spec["variables"][variable]["kind"])
        token = self.peek(kind == "Word" and details["has_spaces"])
        if kind == "Word":
            self.expect(bool(token) or (self.is_line_empty and self.offset < len(self.text)), name)
            self.columns[variable].append(token)
            for measure in details["measures"]:
                tally = self.spec["variables"][measure]["kind"].get("Tally")
                left_out = len(token.translate(None, members(tally["set"]))) if tally else 0
                self.columns[measure].append(len(token) - left_out)
        else:
            least, most = (details["least_digits"], details["most_digits"]) if details else (0, 0)
            whole, point, fraction = token.partition(b".")
            is_plain = bool(INTEGER.fullmatch(whole)) or (whole == b"-0" and fraction.strip(b"0") != b"")
            self.expect(
                is_plain and (not point or fraction.isdigit()) and least <= len(fraction) <= most, name
            )
            value = int(whole + fraction.ljust(most, b"0"))
            self.expect(-(2**63) <= value < 2**63, name)
            self.columns[variable].append(value)
        self.offset, self.is_line_empty = self.offset + len(token), False

    def open_level(self, level: int, count: int) -> None:
        if len(self.starts[level]) == self.rows[self.parents[level]] + 1:
            self.starts[level].append(self.first_row(level) + count)

    def read_rows(self, repeat: Any, count: int) -> None:
        self.expect(0 <= count <= 2 * (len(self.text) + 2**20), "a count that the input can hold")
        self.open_level(repeat["level"], count)
        for _ in self.each_row([repeat["level"]]):
            self.read(repeat["body"])

    def read_open_ended(self, repeat: Any) -> None:
        level, sentinel, count = repeat["level"], repeat["sentinel"], 0
        while self.offset < len(self.text) or sentinel is not None:
            if sentinel is not None and self.peek(True) == sentinel.encode():
                self.skip(sentinel.encode() + b"\n", sentinel)
                break
            if self.is_in_line and self.text.startswith(b"\n", self.offset):
                break
            self.expect(count <= 2 * (len(self.text) + 2**20), "the last line")
            self.rows[level] = self.first_row(level) + count
            self.read(repeat["body"])
            count += 1
        self.open_level(level, count)
        self.columns[repeat["counter"]].append(count)

    def compile_rule(self, constraint: Any) -> Evaluator:
        kind, content = tagged(constraint["rule"])
        if kind == "Holds":
            return self.compile(content)
        if kind == "Matches":
            word, unlimited = self.compile({"Variable": content[0]}), {"Constant": MOST}
            pattern = [
                [
                    (members(it["set"]), self.compile(it["least"]), self.compile(it["most"] or unlimited))
                    for it in pieces
                ]
                for pieces in content[1]
            ]

            def matches() -> bool:
                counted = [
                    [(allowed, least(), most()) for allowed, least, most in pieces] for pieces in pattern
                ]
                is_sound = all(min(least, most) >= 0 for pieces in counted for _, least, most in pieces)
                return is_sound and any(spells(pieces, word()) for pieces in counted)

            return matches
        keys = [self.compile(key["expr"], key["is_text"]) for key in content["keys"]]
        vertices = self.compile(content["vertices"] or {"Constant": 0})
        path = self.path(constraint["level"], content["level"])
        return lambda: has_property(
            content["property"], [tuple(key() for key in keys) for _ in self.each_row(path)], vertices()
        )

    def validate(self, groups: list[str]) -> None:
        self.read(self.spec["layout"])
        self.expect(self.offset == len(self.text), "the end of the input")
        for constraint in self.spec["constraints"]:
            if constraint["groups"] and not set(constraint["groups"]) & set(groups):
                continue
            holds = self.compile_rule(constraint)
            cause = f"the input breaks `{constraint['text']}` (input.spec:{constraint['place']['line']})"
            for _ in self.each_row(self.path(0, constraint["level"])):
                try:
                    require(holds(), cause)
                except AbsentError:
                    continue


def main() -> int:
    spec = json.loads(Path(__file__).with_name("spec.json").read_bytes())
    try:
        Validator(spec, sys.stdin.buffer.read()).validate(sys.argv[1:])
    except InvalidError as error:
        print(ascii(str(error))[1:-1], file=sys.stderr)
    except (AbsentError, ZeroDivisionError):
        print("a count or a constraint has no value", file=sys.stderr)
    else:
        return 42
    return 43


if __name__ == "__main__":
    sys.exit(main())
