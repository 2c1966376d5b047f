"""Lists whose length is known."""

from stormgen.lua.nodes import Expr, NoKey, Table
from stormgen.lua.queries import spreads
from stormgen.optimize.analysis.heap import Heap
from stormgen.optimize.analysis.values import NIL, NUMBER, TABLE, bits, only


def items_of(node: Expr | None) -> list[Expr] | None:
    """The items of a constructor that has nothing else, if none can be `nil`."""
    if not isinstance(node, Table) or spreads(node.args):
        return None
    keys, items = node.args[::2], node.args[1::2]
    is_list = all(isinstance(key, NoKey) for key in keys)
    return items if is_list and not any(each.value & NIL for each in items) else None


class Lengths:
    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._constructors = {bit: node for node, bit in heap.bit_of.items()}

    def of(self, node: Expr) -> int | None:
        """Its length, if it is surely a list that keeps the items' places from its constructor."""
        lengths = set()
        for bit in bits(node.value & self._heap.mask) if only(node.value, TABLE) else ():
            site, items = self._heap.sites[bit], items_of(self._constructors.get(bit))
            if items is None or site.hole_makers or site.written_any & NUMBER:
                return None
            lengths.add(len(items))
        return lengths.pop() if len(lengths) == 1 else None
