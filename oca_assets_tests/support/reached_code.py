"""A digest of a function and of the code that it reaches.

It follows names: the definitions, constants, SQL files, macros and word lists that the function
uses, without their comments.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from oca_assets.core.sql import PACKAGE, macros
from oca_assets.schema.columns import Column, Periods, Table

# These move rows about or judge them, but decide none.
_NOT_FOLLOWED = re.compile(
    r"oca_assets\.(core\.(?!text|work_types)|storage|build|defs\.(?!assets))|.*\.checks$"
)
_SQL_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|\{\#.*?\#\}|\w+|\S""", re.DOTALL)

Piece = tuple[Path, str]  # a definition in a Python file, a macro, or with no name a whole file
_MACROS = PACKAGE / "macros"


def digest_of(roots: Iterable[Piece]) -> str:
    texts = sorted(_read(piece)[0] for piece in pieces(roots))
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]


def pieces(roots: Iterable[Piece]) -> set[Piece]:
    found, pending = set(), list(roots)
    while pending:
        if (piece := pending.pop()) not in found:
            found.add(piece)
            pending += _read(piece)[1]
    return found


def named(module: str, *names: str) -> list[Piece]:
    """What these names stand for in a module."""
    return [piece for name in names for piece in _resolve(_file_of(module), name)]


@cache
def _read(piece: Piece) -> tuple[str, list[Piece]]:
    """Its text without comments and layout, and the pieces that it uses."""
    file, name = piece
    if file.parent.name == "schema":  # a table's descriptions decide no row
        value = getattr(import_module(f"oca_assets.schema.{file.stem}"), name, None)
        if isinstance(value, Table):
            return repr((value.types(Periods((1,))), value.key)), []
        if isinstance(value, Column):
            return value.type, []
    if file.suffix == ".py":
        nodes = _definitions(file)[name]
        return _outline(nodes), [used for node in nodes for used in _used_by_python(file, node)]
    if file == _MACROS:
        text = _macros()[name]
    elif file.suffix == ".sql":
        text = _without_comments(file.read_text("utf-8"))
    else:
        return re.sub(r"(?m)^#.*\n", "", file.read_text("utf-8")), []
    return text, list(_used_by_text(text))


def _without_comments(sql: str) -> str:
    return " ".join(t for t in _SQL_TOKEN.findall(sql) if not t.startswith(("--", "{#")))


@cache
def _macros() -> dict[str, str]:
    statements = _without_comments(macros()).split("CREATE MACRO ")[1:]
    return {statement.partition(" ")[0]: statement.strip() for statement in statements}


def _used_by_text(text: str) -> Iterator[Piece]:
    yield from ((_MACROS, name) for name in re.findall(r"(\w+) ?\(", text) if name in _macros())
    for pattern in re.findall(r"\w[\w*/]*\.sql\b", text):
        yield from ((file, "") for file in PACKAGE.glob(pattern))


def _used_by_python(file: Path, definition: ast.AST) -> Iterator[Piece]:
    for node in ast.walk(definition):
        match node:
            case ast.Name(name):
                yield from _resolve(file, name)
            case ast.Attribute(ast.Name(module), name) if module in _imports(file):
                yield from _resolve(_file_of(".".join(_imports(file)[module])), name)
            case ast.JoinedStr(parts):  # such as the name of one of several queries
                texts = (str(p.value) if isinstance(p, ast.Constant) else "*" for p in parts)
                yield from _used_by_text(re.sub(r"\*+", "*", "".join(texts)))
            case ast.Constant(str(text)) if re.fullmatch(r"\w+\.txt", text):
                yield from ((found, "") for found in file.parent.glob(text))
            case ast.Constant(str(text)):
                yield from _used_by_text(text)


def _resolve(file: Path | None, name: str) -> Iterator[Piece]:
    if file and name in _imports(file):
        module, original = _imports(file)[name]
        yield from _resolve(_file_of(module), original)
    elif file and name in _definitions(file):
        yield file, name


@cache
def _file_of(module: str) -> Path | None:
    if not module.startswith("oca_assets.") or _NOT_FOLLOWED.match(module):
        return None
    path = PACKAGE.parent.joinpath(*module.split("."))
    return next((f for f in (path.with_suffix(".py"), path / "__init__.py") if f.is_file()), None)


@cache
def _parse(file: Path) -> ast.Module:
    module = ast.parse(file.read_bytes())
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
        if isinstance(node, ast.FunctionDef) and file.parent.name == "assets":
            node.decorator_list = []  # they hold the version itself, and the checks
    return module


@cache
def _imports(file: Path) -> dict[str, tuple[str, str]]:
    return {
        alias.asname or alias.name: (node.module or "", alias.name)
        for node in ast.walk(_parse(file))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


@cache
def _definitions(file: Path) -> dict[str, list[ast.AST]]:
    """The module's functions, classes and constants."""
    found: dict[str, list[ast.AST]] = {}
    for node in _parse(file).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = [node]
        else:
            for name in ast.walk(node):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    found.setdefault(name.id, []).append(node)
    return found


def _outline(node: object) -> str:
    """Unlike `ast.dump`, the same under every version of Python."""
    if isinstance(node, list):
        return f"[{','.join(map(_outline, node))}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = (f"{name}={_outline(v)}" for name, v in ast.iter_fields(node) if v not in (None, []))
    return f"{type(node).__name__}({','.join(fields)})"
