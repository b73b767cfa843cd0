"""Rewrites a module so that each of its conditions can be switched off."""

import ast
import operator
from collections import Counter
from typing import NamedTuple

_ORDERS = {ast.Gt: "gt", ast.GtE: "ge", ast.Lt: "lt", ast.LtE: "le"}


class Mutant(NamedTuple):
    module: str
    line: int
    function: str
    change: str

    @property
    def place(self):
        return f"{self.module}.{self.function}"

    @property
    def name(self):
        """The same after an edit elsewhere in the file."""
        return f"{self.place}: {self.change}"


class Switches:
    """What the rewritten code calls. `felt` gathers the mutants that would have changed a value."""

    def __init__(self):
        self.mutants, self.felt, self.active = [], set(), None

    def _flips(self, number):
        self.felt.add(number)
        return number == self.active

    def force(self, number, forced, value):
        return forced if bool(value) != forced and self._flips(number) else value

    def member(self, number, value, options):
        return value in options and not self._flips(number + options.index(value))

    def order(self, number, name, left, right):
        return getattr(operator, name)(left, right) != (left == right and self._flips(number))


class Rewriter(ast.NodeTransformer):
    def __init__(self, switches, module):
        self._switches, self._module, self._function = switches, module, ""
        self._seen = Counter()

    def visit(self, node):
        """Only functions are rewritten. Other code has run before a switch can be thrown."""
        if self._function or isinstance(node, ast.FunctionDef | ast.Lambda):
            return super().visit(node)
        return self.generic_visit(node)

    def _switch(self, method, node, changes, *arguments):
        number = len(self._switches.mutants)
        for change in changes:
            self._seen[self._function, change] += 1
            again = f" ({count})" if (count := self._seen[self._function, change]) > 1 else ""
            self._switches.mutants.append(Mutant(self._module, node.lineno, self._function, change + again))
        values = [each if isinstance(each, ast.AST) else ast.Constant(each) for each in (number, *arguments)]
        return ast.Call(ast.Attribute(ast.Name("_switches", ast.Load()), method, ast.Load()), values, [])

    def _condition(self, node, forced=(True, False)):
        text = ast.unparse(node)
        if isinstance(node, ast.BoolOp) and len(forced) == 2:  # leaving out an operand is the finer way to the other
            forced = (isinstance(node.op, ast.Or),)
        changed = self._compare(node) if isinstance(node, ast.Compare) else self.visit(node)
        for value in forced:
            changed = self._switch("force", node, [f"`{text}` is {value}"], value, changed)
        return changed

    def _compare(self, node):
        text, kind, right = ast.unparse(node), type(node.ops[0]), node.comparators[0]
        self.generic_visit(node)
        if len(node.ops) == 1 and kind in (ast.In, ast.NotIn) and isinstance(right, ast.Tuple):
            changes = [f"`{text}` without {ast.unparse(each)}" for each in right.elts]
            found = self._switch("member", node, changes, node.left, right)
            return found if kind is ast.In else ast.UnaryOp(ast.Not(), found)
        if len(node.ops) == 1 and kind in _ORDERS:
            changes = [f"`{text}` is the opposite for equals"]
            return self._switch("order", node, changes, _ORDERS[kind], node.left, node.comparators[0])
        return node

    def visit_Compare(self, node):
        return self._condition(node)

    def visit_BoolOp(self, node):
        node.values = [self._condition(each, [isinstance(node.op, ast.And)]) for each in node.values]
        return node

    def _branch(self, node):
        test, node.test = self._condition(node.test), None
        self.generic_visit(node)
        node.test = test
        return node

    visit_If = visit_IfExp = _branch

    def visit_comprehension(self, node):
        node.iter, node.ifs = self.visit(node.iter), [self._condition(each) for each in node.ifs]
        return node

    def visit_Lambda(self, node):
        outer, self._function = self._function, self._function or "lambda"
        self.generic_visit(node)
        self._function = outer
        return node

    def visit_FunctionDef(self, node):
        outer, self._function = self._function, node.name
        self.generic_visit(node)
        if node.returns and ast.unparse(node.returns) == "Findings":
            gone = self._switch("force", node, ["the rule finds nothing"], True, False)
            node.body.insert(0, ast.If(gone, [ast.Return()], []))
        self._function = outer
        return node
