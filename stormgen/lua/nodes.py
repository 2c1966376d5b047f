"""The tree. Names point at symbols, so spelling matters only when printing.

Every expression keeps its operands in `args`, and every statement its parts in `targets`, `exprs`
and `blocks`, all in the order that Lua evaluates them. A walk therefore needs no case for each
kind of node, and a place in the tree is a list and an index.
"""

from collections.abc import Sequence

Constant = None | bool | int | float | bytes


class Symbol:
    """A variable or a label. All uses of one global in a chunk share a symbol."""

    __slots__ = ("local", "name")

    def __init__(self, name: str, local: bool = False) -> None:
        self.name = name
        self.local = local

    def __repr__(self) -> str:
        return f"Symbol({self.name!r}, local={self.local})"


class Expr:
    """An expression. `value` is the optimizer's note of what it may yield; -1 is anything."""

    __slots__ = ("args", "line", "value")

    def __init__(self, args: list["Expr"], line: int = 0) -> None:
        self.args = args
        self.line = line
        self.value = -1


class Const(Expr):
    """nil, a boolean, a number other than NaN, or a string."""

    __slots__ = ("constant",)

    def __init__(self, constant: Constant, line: int = 0) -> None:
        Expr.__init__(self, [], line)
        self.constant = constant


class Name(Expr):
    """A variable: read, assigned, or declared as a parameter or by a loop.

    `enclosed` is for the parentheses of `(t)[f()]`, without which Lua reads an upvalue after the
    call. The optimizer notes in `late` that the source depends on such a read.
    """

    __slots__ = ("enclosed", "late", "symbol")

    def __init__(self, symbol: Symbol, line: int = 0) -> None:
        Expr.__init__(self, [], line)
        self.symbol = symbol
        self.enclosed = self.late = False


class Index(Expr):
    """`args[0][args[1]]`; `t.x` has a string constant as its key."""

    __slots__ = ()


class Many(Expr):
    """An expression that can yield any number of values.

    `spread` is set only where all of them are used: at the end of a list that has room for them.
    Anywhere else it yields one, and the printer adds the parentheses that this takes, unless
    `single` says that there is always exactly one.
    """

    __slots__ = ("single", "spread")

    def __init__(self, args: list[Expr], line: int = 0) -> None:
        Expr.__init__(self, args, line)
        self.spread = False
        self.single = False


class Vararg(Many):
    """`...`"""

    __slots__ = ()


class Call(Many):
    """`args[0](args[1:])`. For `a:b()`, `method` is set and `args[0]` is the index `a.b`.

    The optimizer notes in `callees` the script's functions that the call may run, and in
    `callbacks` those of the game that it may be made in.
    """

    __slots__ = ("callbacks", "callees", "method")

    def __init__(self, args: list[Expr], line: int = 0, method: bool = False) -> None:
        Many.__init__(self, args, line)
        self.method = method
        self.callees: tuple[Function, ...] = ()
        self.callbacks = -1


class Operation(Expr):
    """An operator and its operands."""

    __slots__ = ("op",)

    def __init__(self, op: str, args: list[Expr], line: int = 0) -> None:
        Expr.__init__(self, args, line)
        self.op = op


class Unary(Operation):
    """`not`, `-`, `#` or `~`."""

    __slots__ = ()


class Binary(Operation):
    """An operator that always evaluates both operands."""

    __slots__ = ()


class Logic(Operation):
    """`and` or `or`."""

    __slots__ = ()


class NoKey(Expr):
    """Stands for the key of a list item in a table constructor."""

    __slots__ = ()


class Table(Expr):
    """A constructor. `args` is key, value, key, value..."""

    __slots__ = ()


class Function(Expr):
    """A function literal, or the whole chunk. A method has `self` as its first parameter."""

    __slots__ = ("body", "params", "vararg")

    def __init__(self, params: list[Name], vararg: bool, body: "Block", line: int = 0) -> None:
        Expr.__init__(self, [], line)
        self.params = params
        self.vararg = vararg
        self.body = body


class Stmt:
    """A statement: what it assigns or declares, what it evaluates, and the blocks that it holds."""

    __slots__ = ("blocks", "exprs", "line", "targets")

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

    __slots__ = ()


class Local(Stmt):
    """`local targets = exprs`"""

    __slots__ = ()


class LocalFunction(Local):
    """`local function target() end`, whose name is in scope in its own body."""

    __slots__ = ()


class Invoke(Stmt):
    """A call as a statement: `exprs[0]`."""

    __slots__ = ()


class If(Stmt):
    """`if exprs[0] then blocks[0] else blocks[1] end`; `elseif` is an If alone in `blocks[1]`."""

    __slots__ = ()


class Do(Stmt):
    """`do blocks[0] end`"""

    __slots__ = ()


class Loop(Stmt):
    """A statement that `break` leaves."""

    __slots__ = ()


class While(Loop):
    """`while exprs[0] do blocks[0] end`"""

    __slots__ = ()


class Repeat(Loop):
    """`repeat blocks[0] until exprs[0]`: the one statement that evaluates after its block."""

    __slots__ = ()


class NumericFor(Loop):
    """`for targets[0] = exprs do blocks[0] end`"""

    __slots__ = ()


class GenericFor(Loop):
    """`for targets in exprs do blocks[0] end`. `step` stands for the call that each turn makes."""

    __slots__ = ("step",)

    def __init__(
        self, targets: Sequence[Expr], exprs: Sequence[Expr], blocks: Sequence[Block], line: int = 0
    ) -> None:
        Stmt.__init__(self, targets, exprs, blocks, line)
        self.step = Call([Expr([])], line)


class Return(Stmt):
    """`return exprs`"""

    __slots__ = ()


class Break(Stmt):
    """`break`"""

    __slots__ = ()


class Labelled(Stmt):
    """A statement that names a label."""

    __slots__ = ("label",)

    def __init__(self, label: Symbol, line: int = 0) -> None:
        Stmt.__init__(self, line=line)
        self.label = label


class Goto(Labelled):
    """`goto label`"""

    __slots__ = ()


class Label(Labelled):
    """`::label::`"""

    __slots__ = ()
