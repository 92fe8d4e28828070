"""The component's exports. componentize-py imports this once, and every evaluation starts from the state that leaves."""

import gc
import importlib
import io
import json
import os
import random
import sys
import traceback

from componentize_py_types import Err
from wit_world.imports import host, types

from . import _host
from ._object import Object
from ._rule import Rule, clipped
from ._verdict import Status, Verdict, healthy

# The standard library imports these on first use, and by then there are no files.
_IMPORTED_LATE = ["_strptime", "encodings.ascii", "encodings.idna", "encodings.latin_1", "encodings.unicode_escape"]

_STATUSES = {status: types.Status[status.name] for status in Status}
_SELECTIONS = {"named": host.Selection_Named, "labelled": host.Selection_Labelled, "owned_by": host.Selection_OwnedBy}


class _Imports:
    params = staticmethod(host.params)
    now = staticmethod(host.now)
    reports_status = staticmethod(host.reports_status)

    def lookup(self, api_version: str, kind: str, by: str, value: str) -> list[str] | None:
        found: list[str] | None = host.lookup(api_version, kind, _SELECTIONS[by](value))
        return found


def _load() -> tuple[Rule, str]:
    """The author's rule, and the directory that its source seems to be in."""
    module = importlib.import_module("rule")
    rules = {value for value in vars(module).values() if isinstance(value, Rule)}
    if len(rules) != 1:
        raise ImportError(f"rule.py must have one function that is marked with @rule, and has {len(rules)}")
    return rules.pop(), os.path.dirname(module.__file__ or "") + "/"


def _describe(error: BaseException) -> str:
    """The exception, after the last line of the author's own that it went through."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [f"{file.removeprefix(_SOURCE_DIR)}:{line}: " for file, line in places if file.startswith(_SOURCE_DIR)]
    return clipped("".join(own[-1:]) + f"{type(error).__name__}: {error}".removesuffix(": "), 4096)


def _evaluate(rule: Rule, text: str) -> object:
    try:
        verdict = rule._evaluate(Object(json.loads(text)))
    except BaseException as error:
        raise Err(_describe(error)) from None
    causes = [types.Cause(*cause) for cause in verdict.causes]
    return types.Verdict(_STATUSES[verdict.status], *verdict[1:-1], causes)


def _warm_up() -> None:
    """CPython rewrites code on its first runs. Doing that now spares each evaluation the work and the copied pages."""

    def judge(judged: Object) -> Verdict:
        ready = judged.condition("Ready")
        return healthy(because=ready, serving=ready is not None and ready.is_true and judged.name != "")

    conditions = [{"type": "Ready", "status": "True", "reason": "Up", "observedGeneration": 1}]
    text = json.dumps({"metadata": {"name": "a", "generation": 1}, "status": {"conditions": conditions}})
    for _ in range(100):
        _evaluate(Rule(judge, (), None), text)


def _seed(a: float | str | bytes | bytearray | None = None, version: int = 2) -> None:
    """componentize-py calls `random.seed()` for each instance, although the sandbox has nothing random to offer."""
    if a is not None:
        _SEED(a, version)


class WitWorld:
    def evaluate(self, text: str) -> object:
        return _evaluate(_RULE, text)

    def check_params(self) -> None:
        try:
            if _RULE._check_params:
                _RULE._check_params(_host.params())
        except BaseException as error:
            raise Err(_describe(error)) from None


for _name in _IMPORTED_LATE:
    importlib.import_module(_name)
_SEED, random.seed = random.seed, _seed
_SEED(0)
_RULE, _SOURCE_DIR = _load()
_host.current = _Imports()

# Unbuffered, so that a rule which runs out of fuel has logged all that it printed.
sys.stdout.flush()
sys.stdout, sys.stderr = (
    io.TextIOWrapper(io.FileIO(descriptor, "w", closefd=False), "utf-8", "replace", write_through=True)
    for descriptor in (1, 2)
)

# A collection would otherwise walk, and so copy, all that the imports left.
gc.collect()
gc.freeze()
_warm_up()
