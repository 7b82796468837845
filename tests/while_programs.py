"""The paper's WHILE language, as an app: the program runs once for each event, whose one parameter is `a`.

A statement is ("set", global, expression), ("if", label, (op, left, right), then, otherwise) or a list of statements.
An expression is a number, "a", a global's name or (op, left, right).
"""

from droidconc.explore.choices import Choice
from droidconc.model.evaluate import OPERATIONS
from droidconc.model.event import Event
from droidconc.model.expr import apply, compare, conjunction, const, negate, var
from droidconc.model.step import Decision, Step, Write

A = var("I", "a")


def any_input(count):
    """The choices of an app whose events are the numbers below `count`."""
    choice = Choice(Event.of("input", a=0), conjunction([compare("ge", A, 0), compare("lt", A, count)]))
    return lambda _step: [choice]


class WhileRunner:
    def __init__(self, program):
        self.program = program
        self.globals = {}

    def restart(self, mode="inputs"):
        self.globals = {}
        return Step(activity="main")

    def forget(self):
        pass

    def fire(self, event):
        values, writes, reads, decisions = dict(event.inputs), {}, set(), []

        def compute(expression):
            if isinstance(expression, int):
                return expression, const("I", expression)
            if expression == "a":
                return values[A], A
            if expression in writes:
                return writes[expression].new, writes[expression].term
            if isinstance(expression, str):
                reads.add(expression)
                variable = var("I", f"@{expression}")
                return values.setdefault(variable, self.globals.get(expression, 0)), variable
            op, *operands = expression
            numbers, terms = zip(*map(compute, operands), strict=True)
            result = OPERATIONS[op](*numbers)
            return result, apply(op, "Z" if isinstance(result, bool) else "I", *terms)

        def run(statement):
            if isinstance(statement, list):
                for each in statement:
                    run(each)
            elif statement[0] == "set":
                writes[statement[1]] = Write(self.globals.get(statement[1], 0), *compute(statement[2]))
            else:
                _, label, test, then, otherwise = statement
                holds, term = compute(test)
                decisions.append(Decision(label, "taken" if holds else "not", term if holds else negate(term)))
                run(then if holds else otherwise)

        run(self.program)
        self.globals |= {name: write.new for name, write in writes.items()}
        branches = frozenset(f"{site}:{arm}" for site, arm, _ in decisions)
        return Step(tuple(decisions), branches, frozenset(reads), writes, values, activity="main")


def random_program(chance):
    """A handler for each of a few inputs, as in an app, over few enough globals that they often meet."""
    labels = (f"l{number}" for number in range(10_000))
    names = ["g", "h", "i"]

    def expression():
        leaf = chance.choice(["a", *names, *names, 0, 1, 2, 3])
        return (chance.choice(["add", "sub"]), leaf, chance.choice([1, 1, *names])) if chance.random() < 0.3 else leaf

    def statement(depth):
        kind = chance.random()
        if depth and kind < 0.55:
            test = (chance.choice(["eq", "eq", "lt", "ne"]), chance.choice([*names, "a"]), expression())
            return ("if", next(labels), test, statement(depth - 1), statement(depth - 1))
        if depth and kind < 0.7:
            return [statement(depth - 1), statement(depth - 1)]
        return ("set", chance.choice(names), expression()) if chance.random() < 0.7 else []

    program = statement(2)
    for key in range(chance.randrange(1, 4)):
        program = ("if", next(labels), ("eq", "a", key), statement(2), program)
    return program
