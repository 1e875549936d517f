"""The source's public names: each class name has one meaning, and each name is documented."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = *(f"facewright/{name}" for name in ("commands", "config", "core", "media", "models")), "synth", "train"


@pytest.fixture(scope="module")
def definitions():
    """Each public class and function at the top of a module, with its place as `path:line`."""
    found = []
    for folder in FOLDERS:
        paths = sorted((ROOT / folder).rglob("*.py"))
        assert paths, f"{folder} has moved"
        for path in paths:
            found += [
                (node, f"{path.relative_to(ROOT)}:{node.lineno}")
                for node in ast.parse(path.read_bytes()).body
                if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
                and not node.name.startswith("_")
            ]
    return found


def is_documented(node):
    """A class may take another's docstring by assignment, and an overload has that of its implementation."""
    targets = [ast.unparse(each.targets[0]) for each in node.body if isinstance(each, ast.Assign)]
    return bool(ast.get_docstring(node)) or "__doc__" in targets or "overload" in map(ast.unparse, node.decorator_list)


def test_no_public_class_name_is_defined_twice(definitions):
    places = defaultdict(list)
    for node, place in definitions:
        if isinstance(node, ast.ClassDef):
            places[node.name].append(place)
    repeated = [f"{name}: {', '.join(each)}" for name, each in places.items() if len(each) > 1]
    assert not repeated, "\n".join(repeated)


def test_every_public_class_and_function_has_a_docstring(definitions):
    undocumented = [f"{place} {node.name}" for node, place in definitions if not is_documented(node)]
    assert not undocumented, "\n".join(undocumented)
