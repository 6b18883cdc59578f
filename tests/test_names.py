"""A name in a traceback or a search leads to one place."""

import ast
from collections import Counter
from pathlib import Path

import charter_hook

MODULES = list(Path(charter_hook.__file__).parent.rglob("*.py"))


def repeated(names):
    return {name for name, count in Counter(names).items() if count > 1}


def test_no_two_modules_share_a_name():
    assert repeated(path.stem for path in MODULES) == {"__init__"}


def test_no_two_classes_share_a_name_but_those_of_plug_ins():
    nodes = (node for path in MODULES for node in ast.walk(ast.parse(path.read_bytes())))
    assert repeated(node.name for node in nodes if isinstance(node, ast.ClassDef)) == {"Provider", "Wiring"}
