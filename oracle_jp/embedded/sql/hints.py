"""Oracle drops a faulty hint without a word, and the plan that it was to fix. The runner refuses one."""

import re
from collections.abc import Collection

from ..errors import not_modelled

_HINT = re.compile(r"(\w+)\s*(?:\(([^()]*)\))?")
_OF_ALIASES = frozenset({"LEADING", "USE_HASH", "USE_NL", "SWAP_JOIN_INPUTS", "NO_MERGE"})


def check_aliases(hints: str | None, aliases: Collection[str | None]) -> None:
    """`aliases` are those of the FROM clause that the hints belong to. One with an @ is of another query block."""
    for name, arguments in _HINT.findall(hints or ""):
        if name in _OF_ALIASES and "@" not in arguments:
            for alias in arguments.replace(",", " ").split():
                if alias.strip('"') not in aliases:
                    raise not_modelled(f"a hint that Oracle would ignore: {name} names {alias}, which is not in FROM")
