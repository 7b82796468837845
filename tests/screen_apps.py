"""Small apps for Collider, with no JVM: screens of buttons, each of which runs a WHILE program.

An app is a list of screens, and a screen maps its buttons' names to statements. `go(n)` changes the screen.
A button whose name starts with "type" takes a number, `a`.
"""

from dataclasses import replace

from droidconc.explore.choices import Choice
from droidconc.model.event import Event
from droidconc.model.expr import TRUE, compare, conjunction
from droidconc.reach.collider import Collider
from droidconc.reach.locations import branch_target
from droidconc.reach.model import Model
from droidconc.reach.search import HEURISTICS
from droidconc.runner.budget import Budget, MeteredRunner
from while_programs import A, WhileRunner

_NUMBERS = conjunction([compare("ge", A, 0), compare("lt", A, 1_000_000)])


def go(screen):
    return ("set", "page", screen)


def when(label, test, then=(), otherwise=()):
    return ("if", label, test, then or [], otherwise or [])


def add(name, amount):
    return ("set", name, ("add", name, amount))


def enter(name, digit):
    return ("set", name, ("add", ("mul", name, 10), digit))


def names(events):
    return [dict(event.parameters)["button"] for event in events]


def _labels(statement):
    if isinstance(statement, list):
        return [label for each in statement for label in _labels(each)]
    return [statement[1], *_labels(list(statement[3:]))] if statement[0] == "if" else []


class ScreenApp(WhileRunner):
    """It is Collider's Runner and its Setting."""

    def __init__(self, screens, events=20_000):
        super().__init__([])
        self.screens = screens
        self.budget = Budget(max_cost=events)
        self.check = self.budget.check
        self.arms = {label: ["not", "taken"] for each in screens for label in _labels(list(each.values()))}
        self.observed = set()
        self.assumed = 0

    def restart(self, mode="inputs"):
        return replace(super().restart(mode), activity="0")

    def fire(self, event):
        self.program = self.screens[self.globals.get("page", 0)].get(dict(event.parameters)["button"], [])
        return replace(super().fire(event), activity=str(self.globals.get("page", 0)))

    def assume(self, values):
        self.assumed += 1
        self.globals |= {variable.value[1:]: value for variable, value in values.items()}

    def choices(self, step):
        buttons = self.screens[int(step.activity)]
        return [Choice(Event.of("tap", button=name, a=0), _NUMBERS if name[:4] == "type" else TRUE) for name in buttons]

    def leads(self, _targets):
        return [f"{label}:{arm}" for label, arms in self.arms.items() for arm in arms]

    def observe(self, _events, step):
        self.observed |= step.branches

    def replay(self, events):
        return [self.restart(), *map(self.fire, events)]

    def collider(self, model=None, heuristics=HEURISTICS, *, assumes=True):
        runner = MeteredRunner(self, self.budget, lambda: None)
        return Collider(runner, self.choices, self, model or Model(), self.assume if assumes else None, heuristics)

    def reach(self, branch, **options):
        collider = self.collider(**options)
        collider.aim([branch_target(branch)])
        collider.shortens = [branch]
        collider.search()
        return collider.pursuits[0]


# The paper's Figures 2 and 3: INCOME, RESULT, MENU, PREF and DEDUCT.
TAX_CALCULATOR = [
    {
        **{
            f"e1-{digit}": when(f"room{digit}", ("lt", "income", 10_000_000), enter("income", digit))
            for digit in range(10)
        },
        "e2": [
            ("set", "deduction", 0),
            when("enabled", ("ne", "enable", 0), ("set", "deduction", "amount")),
            when("negative", ("lt", ("sub", "income", "deduction"), 0)),
            go(1),
        ],
        "e4": go(2),
    },
    {"e3": go(0)},
    {"e5": go(3)},
    {"e6": go(0), "e7": ("set", "enable", ("xor", "enable", 1)), "e8": go(4)},
    {"e9": go(3), "type-e10": ("set", "amount", "a")},
]
