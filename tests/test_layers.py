"""Dependencies point one way, and the page on the design says which."""

import ast
import graphlib
import re
from importlib.util import resolve_name

from tests.conftest import ROOT


def test_a_package_calls_into_no_later_folder():
    folders = re.findall(r"^\| `sql/(\w+)/`", (ROOT / "docs" / "design.md").read_text(encoding="utf-8"), re.MULTILINE)
    files = list((ROOT / "sql").rglob("*.pk[sb]"))
    level = {path.stem: folders.index(path.relative_to(ROOT / "sql").parts[0]) for path in files}
    upward = set()
    for path in files:
        code = re.sub(r"--[^\n]*|/\*.*?\*/|'[^']*'", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        used = level.keys() & re.findall(r"\b(\w+)\.", code)
        upward |= {(path.stem, name) for name in used if level[name] > level[path.stem]}
    assert not upward


def imports(node, package):
    """The names imported under a node, inside functions too. Those for annotations alone are left out."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child, package)


def test_python_imports_have_no_cycle_and_the_runner_stands_alone():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "oracle_jp").rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        names = imports(ast.parse(path.read_text(encoding="utf-8")), ".".join(path.parent.relative_to(ROOT).parts))
        graph[module] = {name if name in paths else name.rpartition(".")[0] for name in names} & paths.keys()
    graphlib.TopologicalSorter(graph).prepare()
    runner = {module for module in graph if module.startswith("oracle_jp.embedded")}
    assert set().union(*(graph[module] for module in runner)) <= runner
