"""A tree to its shortest text: only the separators and parentheses that Lua 5.3 needs."""

from stormgen.lua.grammar import KEYWORDS, PRIORITY, UNARY_PRIORITY, is_name
from stormgen.lua.literals import literal
from stormgen.lua.nodes import (
    Assign, Block, Break, Call, Const, Do, Expr, Function, GenericFor, Goto, If, Index, Invoke,
    Label, Local, LocalFunction, Many, Name, NoKey, NumericFor, Operation, Repeat, Return, Stmt,
    Table, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import is_long
from stormgen.lua.walk import deep_recursion

_DIGITS = "0123456789"
CONTINUE_A_NUMERAL = "abcdefABCDEF"
_WORD = frozenset(_DIGITS + "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")


def print_chunk(chunk: Function) -> str:
    """The text of a whole script."""
    printer = Printer()
    with deep_recursion():
        printer.block(chunk.body)
    return "".join(separated(printer.tokens))


def is_numeral(token: str) -> bool:
    return token[0] in _DIGITS or (token[0] == "." and token[-1] in _DIGITS)


def separated(tokens: list[str]) -> list[str]:
    """The tokens, each after a newline if it would otherwise run into the one before.

    A newline costs the same as a space, and makes the game's error lines useful.
    """
    pieces = []
    before = ";"
    for token in tokens:
        first = token[0]
        if first in _WORD or first == ".":
            if is_numeral(before):
                clash = (
                    first in CONTINUE_A_NUMERAL
                    or first == "."
                    or (first in "xX" and before == "0")
                    or (first in "pP" and "x" in before)
                )
            else:
                clash = before == ".." if first == "." else before[-1] in _WORD
        else:
            clash = first == before and first in "-["
        pieces.append("\n" + token if clash else token)
        before = token
    return pieces


class Printer:
    """Turns nodes into `tokens`. Subclasses respell names, or note where each node starts."""

    def __init__(self) -> None:
        self.tokens: list[str] = []

    def name(self, node: Name) -> None:
        self.tokens.append(node.symbol.name)

    def literal(self, node: Const) -> str:
        return literal(node.constant)

    def block(self, block: Block) -> None:
        tokens = self.tokens
        for position, stmt in enumerate(block):
            start = len(tokens)
            if isinstance(stmt, Return) and position < len(block) - 1:
                stmt = Do((), (), [[stmt]], stmt.line)
            self.statement(stmt)
            if position and tokens[start] == "(":  # it must not read as a call of what is before
                before = tokens[start - 1]
                if before not in KEYWORDS and not is_numeral(before):
                    tokens[start - 1] += ";"

    def statement(self, stmt: Stmt) -> None:
        emit = self.tokens.append
        if isinstance(stmt, Assign):
            self.assignment(stmt)
        elif isinstance(stmt, Invoke):
            self.expression(stmt.exprs[0])
        elif isinstance(stmt, If):
            self.conditional(stmt)
        elif isinstance(stmt, Return):
            emit("return")
            self.listed(stmt.exprs, has_room=True)
        elif isinstance(stmt, Local):
            emit("local")
            self.assignment(stmt)
        elif isinstance(stmt, Repeat):
            emit("repeat")
            self.block(stmt.blocks[0])
            emit("until")
            self.expression(stmt.exprs[0])
        elif isinstance(stmt, Break):
            emit("break")
        elif isinstance(stmt, Goto):
            self.tokens += "goto", stmt.label.name
        elif isinstance(stmt, Label):
            self.tokens += "::", stmt.label.name, "::"
        else:
            if isinstance(stmt, While):
                emit("while")
            elif isinstance(stmt, (NumericFor, GenericFor)):
                emit("for")
                self.listed(stmt.targets)
                emit("=" if isinstance(stmt, NumericFor) else "in")
            self.listed(stmt.exprs, isinstance(stmt, GenericFor) and len(stmt.exprs) < 3)
            emit("do")
            self.block(stmt.blocks[0])
            emit("end")

    def assignment(self, stmt: Stmt) -> None:
        targets, values = stmt.targets, stmt.exprs
        if isinstance(stmt, LocalFunction) and isinstance(values[0], Function):
            self.tokens.append("function")
            self.expression(targets[0])
            self.function(values[0])
            return
        self.listed(targets)
        if values:
            self.tokens.append("=")
            self.listed(values, has_room=len(targets) > len(values))

    def conditional(self, stmt: Stmt) -> None:
        emit = self.tokens.append
        emit("if")
        while True:
            then, otherwise = stmt.blocks
            self.expression(stmt.exprs[0])
            emit("then")
            self.block(then)
            if len(otherwise) != 1 or not isinstance(otherwise[0], If):
                break
            emit("elseif")
            stmt = otherwise[0]
        if otherwise:
            emit("else")
            self.block(otherwise)
        emit("end")

    def listed(self, nodes: list[Expr], has_room: bool = False) -> None:
        """A list with commas. With room for more values, its end is cut to one if it has to be."""
        if nodes:
            for node in nodes[:-1]:
                self.expression(node)
                self.tokens.append(",")
            self.last(nodes[-1], has_room)

    def last(self, node: Expr, has_room: bool) -> None:
        if has_room and isinstance(node, Many) and not (node.spread or node.single):
            self.parenthesized(node)
        else:
            self.expression(node)

    def parenthesized(self, node: Expr) -> None:
        self.tokens.append("(")
        self.expression(node)
        self.tokens.append(")")

    def expression(self, node: Expr, left: int = 0, right: int = 0) -> None:
        """Print a node between operators that pull on it with these priorities."""
        emit = self.tokens.append
        if isinstance(node, Name):
            self.name(node)
        elif isinstance(node, Const):
            text = self.literal(node)
            if text[0] != "-":
                emit(text)
            elif right > UNARY_PRIORITY:
                self.parenthesized(node)
            else:
                self.tokens += "-", text[1:]
        elif isinstance(node, Operation):
            op = node.op
            if isinstance(node, Unary):
                if right > UNARY_PRIORITY:
                    self.parenthesized(node)
                else:
                    emit(op)
                    self.expression(node.args[0], UNARY_PRIORITY, right)
                return
            pulls_left, pulls_right = PRIORITY[op]
            if pulls_left <= left or right > pulls_right:
                self.parenthesized(node)
            else:
                self.expression(node.args[0], left, pulls_left)
                emit(op)
                self.expression(node.args[1], pulls_right, right)
        elif isinstance(node, Call):
            self.call(node)
        elif isinstance(node, Index):
            self.prefix(node.args[0])
            self.key(node.args[1], ".")
        elif isinstance(node, Table):
            self.table(node)
        elif isinstance(node, Function):
            emit("function")
            self.function(node)
        else:
            emit("...")

    def prefix(self, node: Expr) -> None:
        if isinstance(node, (Index, Call)) or (isinstance(node, Name) and not node.enclosed):
            self.expression(node)
        else:
            self.parenthesized(node)

    def key(self, key: Expr, mark: str) -> None:
        if isinstance(key, Const) and isinstance(key.constant, bytes) and is_name(key.constant):
            self.tokens += (mark, key.constant.decode()) if mark else (key.constant.decode(),)
        else:
            self.tokens.append("[")
            self.expression(key)
            self.tokens.append("]")

    def call(self, node: Call) -> None:
        callee, *arguments = node.args
        if node.method:
            self.prefix(callee.args[0])
            self.key(callee.args[1], ":")
        else:
            self.prefix(callee)
        only = arguments[0] if len(arguments) == 1 else None
        if isinstance(only, Table) or (isinstance(only, Const) and type(only.constant) is bytes):
            self.expression(only)
        else:
            self.tokens.append("(")
            self.listed(arguments, has_room=True)
            self.tokens.append(")")

    def table(self, node: Table) -> None:
        emit = self.tokens.append
        emit("{")
        args = node.args
        for position in range(0, len(args), 2):
            if position:
                emit(",")
            key = args[position]
            if not isinstance(key, NoKey):
                self.key(key, "")
                emit("=")
            value, has_room = args[position + 1], isinstance(key, NoKey) and key is args[-2]
            if has_room and isinstance(value, Many) and not value.spread and is_long(node):
                self.parenthesized(value)
            else:
                self.last(value, has_room)
        emit("}")

    def function(self, node: Function) -> None:
        emit = self.tokens.append
        emit("(")
        self.listed(list(node.params))
        if node.vararg:
            self.tokens += (",", "...") if node.params else ("...",)
        emit(")")
        self.block(node.body)
        emit("end")
