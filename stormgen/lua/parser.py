"""Tokens to a tree, by recursive descent over the grammar of the Lua 5.3 manual."""

from collections.abc import Sequence

from stormgen.lua.grammar import PRIORITY, UNARY_PRIORITY
from stormgen.lua.lexer import LuaSyntaxError, Token, tokenize
from stormgen.lua.nodes import (
    Assign, Binary, Block, Break, Call, Const, Do, Expr, Function, GenericFor, Goto, If, Index,
    Invoke, Label, Local, LocalFunction, Logic, Many, Name, NoKey, NumericFor, Repeat, Return, Stmt,
    Symbol, Table, Unary, Vararg, While,
)  # fmt: skip
from stormgen.lua.scopes import Scopes
from stormgen.lua.walk import deep_recursion

_MAX_NESTING = 200  # Lua's own limit
_BLOCK_ENDS = frozenset(("end", "else", "elseif", "until", "<eof>"))
_WORDS = {"nil": None, "true": True, "false": False}


def parse(text: bytes) -> Function:
    """The chunk as a function. Raises LuaSyntaxError."""
    return parse_tokens(tokenize(text), text)


def parse_tokens(tokens: Sequence[Token], text: bytes = b"") -> Function:
    """Each node takes its `line` from a token. `text` serves only to give an error its place."""
    parser = _Parser(tokens)
    try:
        with deep_recursion():
            return parser.chunk()
    except ValueError as error:
        raise LuaSyntaxError.at(str(error), text, parser.token.start) from None


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.position = 0
        self.token = self.tokens[0]
        self.scopes = Scopes()
        self.nesting = 0
        self.in_loop = False
        self.vararg = True

    def advance(self) -> int:
        """Step over a token, and give its line."""
        line = self.token.line
        self.position += 1
        self.token = self.tokens[self.position]
        return line

    def accept(self, kind: str) -> bool:
        if self.token.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: str) -> str:
        text = self.token.text
        if not self.accept(kind):
            raise self.unexpected(f"'{kind}' expected")
        return text

    def unexpected(self, problem: str) -> ValueError:
        return ValueError(f"{problem} near {self.token.text[:20] or '<eof>'!a}")

    def nest(self) -> None:
        self.nesting += 1
        if self.nesting > _MAX_NESTING:
            raise ValueError(f"nested more than {_MAX_NESTING} levels deep")

    def chunk(self) -> Function:
        self.scopes.enter()
        body = self.statements()
        if self.token.kind != "<eof>":
            raise self.unexpected("'<eof>' expected")
        self.scopes.leave(function=True)
        return Function([], True, body, 1)

    def statements(self) -> Block:
        """block ::= {stat} [retstat]"""
        self.nest()
        block: Block = []
        while self.token.kind not in _BLOCK_ENDS:
            if self.token.kind == "return":
                line = self.advance()
                ends = self.token.kind in _BLOCK_ENDS or self.token.kind == ";"
                block.append(Return((), [] if ends else self.expressions(), (), line))
                self.accept(";")
                break
            if not self.accept(";"):
                block.append(self.statement())
        self.nesting -= 1
        return block

    def block(self) -> Block:
        self.scopes.enter()
        block = self.statements()
        self.scopes.leave()
        return block

    def loop_body(self, variables: list[Name]) -> Block:
        """do block end"""
        self.expect("do")
        self.scopes.enter()
        self.declare(variables)
        outer, self.in_loop = self.in_loop, True
        body = self.block()
        self.in_loop = outer
        self.scopes.leave()
        self.expect("end")
        return body

    def statement(self) -> Stmt:
        kind = self.token.kind
        if kind in ("<name>", "("):
            return self.assignment_or_call()
        if kind == "if":
            return self.conditional()
        if kind not in ("local", "function", "for", "while", "do", "repeat", "break", "goto", "::"):
            raise self.unexpected("unexpected symbol")
        line = self.advance()
        if kind == "local":
            return self.local(line)
        if kind == "function":
            return self.named_function(line)
        if kind == "for":
            return self.for_loop(line)
        if kind == "while":
            return While((), [self.expression()], [self.loop_body([])], line)
        if kind == "repeat":
            return self.repeat(line)
        if kind == "do":
            block = self.block()
            self.expect("end")
            return Do((), (), [block], line)
        if kind == "break":
            if not self.in_loop:
                raise ValueError("'break' is not inside a loop")
            return Break(line=line)
        label = Symbol(self.expect("<name>"), local=True)
        if kind == "goto":
            goto = Goto(label, line)
            self.scopes.jump(goto)
            return goto
        self.expect("::")
        ahead = self.position
        while self.tokens[ahead].kind in (";", "::"):
            ahead = min(ahead + (1 if self.tokens[ahead].kind == ";" else 3), len(self.tokens) - 1)
        self.scopes.label(label, self.tokens[ahead].kind in _BLOCK_ENDS - {"until"})
        return Label(label, line)

    def conditional(self) -> If:
        """if exp then block {elseif exp then block} [else block] end"""
        line = self.advance()
        condition = self.expression()
        self.expect("then")
        then = self.block()
        if self.token.kind == "elseif":
            return If((), [condition], [then, [self.conditional()]], line)
        otherwise = self.block() if self.accept("else") else []
        self.expect("end")
        return If((), [condition], [then, otherwise], line)

    def repeat(self, line: int) -> Repeat:
        """repeat block until exp"""
        self.scopes.enter()
        outer, self.in_loop = self.in_loop, True
        body = self.statements()
        self.in_loop = outer
        self.expect("until")
        condition = self.expression()
        self.scopes.leave()
        return Repeat((), [condition], [body], line)

    def for_loop(self, line: int) -> Stmt:
        """for Name = exp, exp [, exp] do block end | for namelist in explist do block end"""
        names = self.new_names()
        if len(names) == 1 and self.accept("="):
            bounds = self.expressions(room=0)
            if len(bounds) not in (2, 3):
                raise self.unexpected("two or three loop bounds expected")
            return NumericFor(names, bounds, [self.loop_body(names)], line)
        self.expect("in")
        return GenericFor(names, self.expressions(room=3), [self.loop_body(names)], line)

    def new_name(self) -> Name:
        line = self.token.line
        return Name(Symbol(self.expect("<name>"), local=True), line)

    def new_names(self) -> list[Name]:
        names = [self.new_name()]
        while self.accept(","):
            names.append(self.new_name())
        return names

    def declare(self, names: list[Name]) -> None:
        for name in names:
            self.scopes.declare(name.symbol)

    def local(self, line: int) -> Local:
        """local function Name funcbody | local namelist [= explist]"""
        if self.accept("function"):
            names = [self.new_name()]
            self.declare(names)
            return LocalFunction(names, [self.function(line)], (), line)
        names = self.new_names()
        values = self.expressions(room=len(names)) if self.accept("=") else []
        self.declare(names)
        return Local(names, values, (), line)

    def named_function(self, line: int) -> Assign:
        """function Name {. Name} [: Name] funcbody"""
        target: Expr = Name(self.scopes.resolve(self.expect("<name>")), line)
        while self.accept("."):
            target = self.field(target)
        method = self.accept(":")
        if method:
            target = self.field(target)
        return Assign([target], [self.function(line, method)], (), line)

    def function(self, line: int, method: bool = False) -> Function:
        """funcbody ::= ( [parlist] ) block end"""
        params = [Name(Symbol("self", local=True), line)] if method else []
        outer = self.vararg, self.in_loop
        self.vararg = self.in_loop = False
        self.expect("(")
        more = self.token.kind != ")"
        while more:
            self.vararg = self.accept("...")
            if not self.vararg:
                params.append(self.new_name())
            more = not self.vararg and self.accept(",")
        self.expect(")")
        self.scopes.enter()
        self.declare(params)
        function = Function(params, self.vararg, self.statements(), line)
        self.scopes.leave(function=True)
        self.expect("end")
        self.vararg, self.in_loop = outer
        return function

    def assignment_or_call(self) -> Stmt:
        """varlist = explist | functioncall"""
        line = self.token.line
        targets: list[Expr] = []
        while True:
            target = self.suffixed()
            closed = self.tokens[self.position - 1].kind == ")"
            if not targets and isinstance(target, Call) and target.spread:
                target.spread = False
                return Invoke((), [target], (), line)
            if closed or not isinstance(target, (Name, Index)):
                raise self.unexpected("syntax error")
            targets.append(target)
            if not self.accept(","):
                self.expect("=")
                return Assign(targets, self.expressions(room=len(targets)), (), line)

    def expressions(self, room: int | None = None) -> list[Expr]:
        """explist, for a place that takes `room` values, or else any number."""
        values = [self.expression(last=True)]
        while self.accept(","):
            _one(values[-1])
            values.append(self.expression(last=True))
        if room is not None and len(values) >= room:
            _one(values[-1])
        return values

    def expression(self, limit: int = 0, last: bool = False) -> Expr:
        """An expression whose operators bind tighter than `limit`. Only a `last` one spreads."""
        self.nest()
        kind = self.token.kind
        left: Expr
        if kind in ("not", "-", "#", "~"):
            line = self.advance()
            left = Unary(kind, [self.expression(UNARY_PRIORITY)], line)
        else:
            left = self.simple()
        while (op := self.token.kind) in PRIORITY and PRIORITY[op][0] > limit:
            line = self.advance()
            operands = [_one(left), self.expression(PRIORITY[op][1])]
            left = (Logic if op in ("and", "or") else Binary)(op, operands, line)
        self.nesting -= 1
        return left if last else _one(left)

    def simple(self) -> Expr:
        kind = self.token.kind
        if kind in ("<number>", "<string>"):
            return Const(self.token.value, self.advance())
        if kind in _WORDS:
            return Const(_WORDS[kind], self.advance())
        if kind == "{":
            return self.table()
        if kind == "function":
            return self.function(self.advance())
        if kind == "...":
            if not self.vararg:
                raise ValueError("cannot use '...' outside a vararg function")
            dots = Vararg([], self.advance())
            dots.spread = True
            return dots
        return self.suffixed()

    def field(self, table: Expr) -> Index:
        line = self.token.line
        return Index([_one(table), Const(self.expect("<name>").encode(), line)], line)

    def suffixed(self) -> Expr:
        """(Name | ( exp )) {. Name | [ exp ] | : Name args | args}"""
        node: Expr
        if self.token.kind == "<name>":
            node = Name(self.scopes.resolve(self.token.text), self.advance())
        elif self.accept("("):
            node = self.expression()
            self.expect(")")
            if isinstance(node, Name) and node.symbol.local and self.token.kind in (".", "["):
                node.enclosed = True
        else:
            raise self.unexpected("unexpected symbol")
        while (kind := self.token.kind) in (".", "[", ":", "(", "{", "<string>"):
            line = self.token.line
            if self.accept("."):
                node = self.field(node)
            elif self.accept("["):
                node = Index([_one(node), self.expression()], line)
                self.expect("]")
            else:
                callee = self.field(node) if self.accept(":") else _one(node)
                node = call = Call([callee, *self.arguments()], line, method=kind == ":")
                call.spread = True
        return node

    def arguments(self) -> list[Expr]:
        """args ::= ( [explist] ) | tableconstructor | LiteralString"""
        if self.token.kind in ("{", "<string>"):
            return [self.simple()]
        self.expect("(")
        arguments = [] if self.token.kind == ")" else self.expressions()
        self.expect(")")
        return arguments

    def table(self) -> Table:
        """{ [field {(, | ;) field} [, | ;]] }"""
        table = Table([], self.advance())
        args = table.args
        while self.token.kind != "}":
            if args:
                _one(args[-1])
            if self.accept("["):
                key = self.expression()
                self.expect("]")
                self.expect("=")
                args += key, self.expression()
            elif self.token.kind == "<name>" and self.tokens[self.position + 1].kind == "=":
                key = Const(self.token.text.encode(), self.advance())
                self.advance()
                args += key, self.expression()
            else:
                args += NoKey([], self.token.line), self.expression(last=True)
            if not (self.accept(",") or self.accept(";")):
                break
        self.expect("}")
        return table


def _one(node: Expr) -> Expr:
    """Cut an expression down to one value."""
    if isinstance(node, Many):
        node.spread = False
    return node
