"""The tree. Names point at symbols, so spelling matters only when printing.

Every expression keeps its operands in `args`, and every statement its parts in `targets`, `exprs`
and `blocks`, all in the order that Lua evaluates them. A walk therefore needs no case for each
kind of node, and a place in the tree is a list and an index.
"""

from collections.abc import Sequence

Constant = None | bool | int | float | bytes


class Symbol:
    """A variable or a label. All uses of one global in a chunk share a symbol."""

    def __init__(self, name: str, local: bool = False) -> None:
        self.name = name
        self.local = local

    def __repr__(self) -> str:
        return f"Symbol({self.name!r}, local={self.local})"


class Expr:
    """An expression. `value` is the optimizer's note of what it may yield; -1 is anything."""

    def __init__(self, args: list["Expr"], line: int = 0) -> None:
        self.args = args
        self.line = line
        self.value = -1


class Const(Expr):
    """nil, a boolean, a number other than NaN, or a string."""

    def __init__(self, constant: Constant, line: int = 0) -> None:
        Expr.__init__(self, [], line)
        self.constant = constant


class Name(Expr):
    """A variable: read, assigned, or declared as a parameter or by a loop.

    `enclosed` is for the parentheses of `(t)[f()]`, without which Lua reads an upvalue after the
    call. The optimizer notes in `late` that the source depends on such a read.
    """

    enclosed = late = False

    def __init__(self, symbol: Symbol, line: int = 0) -> None:
        Expr.__init__(self, [], line)
        self.symbol = symbol


class Index(Expr):
    """`args[0][args[1]]`; `t.x` has a string constant as its key."""


class Many(Expr):
    """An expression that can yield any number of values.

    `spread` is set only where all of them are used: at the end of a list that has room for them.
    Anywhere else it yields one, and the printer adds the parentheses that this takes, unless
    `single` says that there is always exactly one.
    """

    def __init__(self, args: list[Expr], line: int = 0) -> None:
        Expr.__init__(self, args, line)
        self.spread = False
        self.single = False


class Vararg(Many):
    """`...`"""


class Call(Many):
    """`args[0](args[1:])`. For `a:b()`, `method` is set and `args[0]` is the index `a.b`.

    The optimizer notes in `callees` the script's functions that the call may run, and in
    `callbacks` those of the game that it may be made in.
    """

    def __init__(self, args: list[Expr], line: int = 0, method: bool = False) -> None:
        Many.__init__(self, args, line)
        self.method = method
        self.callees: tuple[Function, ...] = ()
        self.callbacks = -1


class Operation(Expr):
    """An operator and its operands."""

    def __init__(self, op: str, args: list[Expr], line: int = 0) -> None:
        Expr.__init__(self, args, line)
        self.op = op


class Unary(Operation):
    """`not`, `-`, `#` or `~`."""


class Binary(Operation):
    """An operator that always evaluates both operands."""


class Logic(Operation):
    """`and` or `or`."""


class NoKey(Expr):
    """Stands for the key of a list item in a table constructor."""


class Table(Expr):
    """A constructor. `args` is key, value, key, value..."""


class Function(Expr):
    """A function literal, or the whole chunk. A method has `self` as its first parameter."""

    def __init__(self, params: list[Name], vararg: bool, body: "Block", line: int = 0) -> None:
        Expr.__init__(self, [], line)
        self.params = params
        self.vararg = vararg
        self.body = body


class Stmt:
    """A statement: what it assigns or declares, what it evaluates, and the blocks that it holds."""

    def __init__(
        self,
        targets: Sequence[Expr] = (),
        exprs: Sequence[Expr] = (),
        blocks: Sequence["Block"] = (),
        line: int = 0,
    ) -> None:
        self.targets = list(targets)
        self.exprs = list(exprs)
        self.blocks = list(blocks)
        self.line = line


Block = list[Stmt]


class Assign(Stmt):
    """`targets = exprs`, and `function name() end`."""


class Local(Stmt):
    """`local targets = exprs`"""


class LocalFunction(Local):
    """`local function target() end`, whose name is in scope in its own body."""


class Invoke(Stmt):
    """A call as a statement: `exprs[0]`."""


class If(Stmt):
    """`if exprs[0] then blocks[0] else blocks[1] end`; `elseif` is an If alone in `blocks[1]`."""


class Do(Stmt):
    """`do blocks[0] end`"""


class Loop(Stmt):
    """A statement that `break` leaves."""


class While(Loop):
    """`while exprs[0] do blocks[0] end`"""


class Repeat(Loop):
    """`repeat blocks[0] until exprs[0]`: the one statement that evaluates after its block."""


class NumericFor(Loop):
    """`for targets[0] = exprs do blocks[0] end`"""


class GenericFor(Loop):
    """`for targets in exprs do blocks[0] end`. `step` stands for the call that each turn makes."""

    def __init__(
        self, targets: Sequence[Expr], exprs: Sequence[Expr], blocks: Sequence[Block], line: int = 0
    ) -> None:
        Stmt.__init__(self, targets, exprs, blocks, line)
        self.step = Call([Expr([])], line)


class Return(Stmt):
    """`return exprs`"""


class Break(Stmt):
    """`break`"""


class Labelled(Stmt):
    """A statement that names a label."""

    def __init__(self, label: Symbol, line: int = 0) -> None:
        Stmt.__init__(self, line=line)
        self.label = label


class Goto(Labelled):
    """`goto label`"""


class Label(Labelled):
    """`::label::`"""
