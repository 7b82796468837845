"""The paper's symbolic summarisation: it walks the UI model, and runs each handler down the paths not yet seen.

A handler with n independent branches has 2^n paths, so the aim is a path through each arm of each handler.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from droidconc.explore.walk import Walk
from droidconc.model.expr import Expr, Value
from droidconc.reach.recorder import Recorder
from droidconc.reach.screens import activity_of
from droidconc.reach.solving import Solving
from droidconc.reach.summary import ENDED, Arms, Flip, Stack, Summary
from droidconc.reach.terms import is_location
from droidconc.runner.budget import RESTART_COST
from droidconc.runner.screens import digest

_MAX_LIFE = 80  # In events. It keeps witnesses short, and the damage from assumed states small.
_TRIES = 2  # At one arm of one handler, each along another path.
_MISSES = 3  # At getting to a state.
# What a task is worth going out of the way for, in events.
_WANTED_ARM, _NEW_ARM, _NEW_ACTION, _KNOWN_ARM, _KNOWN_ACTION = 50, 40, 30, 10, 0


class Task(NamedTuple):
    key: str
    action: str
    summary: Summary | None = None
    flip: Flip | None = None
    fills: bool = False  # Whether the screen's fields are typed into first.


class Summariser:
    def __init__(self, recorder: Recorder, walk: Walk, arms: Arms, solving: Solving) -> None:
        """`walk` is one that only the recorder hears, since its lives are not genuine."""
        self._walk = walk
        self._recorder = recorder
        self._model = recorder.model
        self._arms = arms
        self._solving = solving
        self._tasks: dict[str, list[Task]] = defaultdict(list)
        self._tries: Counter[tuple[str, str, str]] = Counter()
        self._misses: Counter[str] = Counter()
        self._keys: set[str] = set()
        self._states: set[str] = set()
        self._done: Counter[tuple[str, str]] = Counter()  # For each activity's actions, the states that have run them.
        self._read = 0  # How many of the model's summaries have given their tasks.
        self.is_thorough = True  # Otherwise it leaves new actions to exploring, and known arms for later.
        self.wanted: Collection[str] = ()  # The arms that lead to targets.

    def work(self, allowance: int) -> bool:
        """Spends about that many events, and says whether all is done."""
        recorder = self._recorder
        must_restart = True
        while allowance > 0:
            if must_restart:
                self._walk.restart()
                allowance -= RESTART_COST
            self._collect()
            near = self._best(recorder.state, recorder.behind) if recorder.state != ENDED else None
            far = self._best(self._model.start, ()) if recorder.events else None
            if near is None and far is None:
                return True
            must_restart = len(recorder.events) > _MAX_LIFE or not near or bool(far and far[0] - RESTART_COST > near[0])
            if near and not must_restart:
                before = len(recorder.events)
                self._attempt(*near[1:])
                allowance -= len(recorder.events) - before
        return False

    def _collect(self) -> None:
        model = self._model
        for state in [state for state in model.actions if state not in self._states]:
            self._states.add(state)
            self._tasks[state] += (Task(digest((state, action)), action) for action in model.actions[state])
        for summary in model.summaries[self._read :]:
            if model.handlers[summary.source, summary.action][0] is summary:
                self._done[activity_of(summary.source), summary.action] += 1
                if self._may_submit(summary):
                    key = digest((activity_of(summary.source), summary.action, "filled"))
                    self._tasks[summary.source].append(Task(key, summary.action, fills=True))
            path = [decision[:2] for decision in summary.decisions]
            for flip in summary.flips(self._arms):
                key = digest((summary.source, summary.action, path[: flip.depth], flip.branch))
                if key not in self._keys and self._tries[summary.source, summary.action, flip.branch] < _TRIES:
                    self._keys.add(key)
                    self._tries[summary.source, summary.action, flip.branch] += 1
                    self._tasks[summary.source].append(Task(key, summary.action, summary, flip))
        self._read = len(model.summaries)

    def _may_submit(self, summary: Summary) -> bool:
        """A library that takes a field's text, as a settings dialog does, shows that only once the text has changed."""
        has_fields = any(map(_is_field, self._model.actions.get(summary.source, ())))
        return has_fields and summary.action.startswith("tap ") and "Button" in summary.action.split()[1]

    def _best(self, source: str, behind: Stack) -> tuple[int, tuple[Summary, ...], str, Task] | None:
        best = None
        for state, route in self._model.routes(source, behind):
            if best and best[0] >= _WANTED_ARM - len(route):
                break
            if self._misses[state] >= _MISSES and route:
                continue
            tasks = self._tasks[state] = [task for task in self._tasks[state] if not self._is_done(state, task)]
            for task in filter(self._is_useful, tasks):
                worth = self._worth(state, task) - len(route)
                if best is None or worth > best[0]:
                    best = worth, route, state, task
        return best

    def _is_done(self, state: str, task: Task) -> bool:
        if task.key in self._model.attempted:
            return True
        if task.flip is None:
            return not task.fills and (state, task.action) in self._model.handlers
        passing = self._model.passing.get(task.flip.branch, ())
        return any(each.source == state and each.action == task.action for each in passing)

    def _is_useful(self, task: Task) -> bool:
        if task.flip is None:
            return self.is_thorough or task.fills
        branch = task.flip.branch
        # A failed check costs a restart, unless the app catches it on the way to a target.
        is_harmless = not branch.endswith(":fails") or branch in self.wanted
        return is_harmless and (self.is_thorough or not self._model.passing.get(branch))

    def _worth(self, state: str, task: Task) -> int:
        if task.fills:
            return _NEW_ACTION
        if task.flip is None:
            # Leaving a screen comes last, since coming back costs events.
            repeats = self._done[activity_of(state), task.action]
            return (_KNOWN_ACTION - repeats if repeats else _NEW_ACTION) - task.action.startswith("back")
        if seen := len(self._model.passing.get(task.flip.branch, ())):
            return _KNOWN_ARM - min(seen, 20)
        return _WANTED_ARM if task.flip.branch in self.wanted else _NEW_ARM

    def _attempt(self, route: tuple[Summary, ...], state: str, task: Task) -> None:
        recorder = self._recorder
        values = self._solve(task.summary, task.flip) if task.summary and task.flip else {}
        if values is not None:
            for hop in route:
                expected = hop.leads_to(recorder.behind)
                if hop.action in recorder.offered:
                    recorder.perform(hop.action, self._values_for(hop))
                if recorder.state != expected:
                    hop.failures += 1
                    self._misses[state] += 1
                    return
            for field in [*filter(_is_field, recorder.offered)] if task.fills else ():
                if field in recorder.offered:
                    recorder.perform(field, {})
            if task.action in recorder.offered:
                recorder.perform(task.action, values)
        self._model.attempted.add(task.key)

    def _values_for(self, hop: Summary) -> Mapping[Expr, Value]:
        """Those that make the handler take this path again. The state is assumed only where it decides the screen."""
        handler = self._model.handlers[hop.source, hop.action]
        forks = any(each.destination != hop.destination and each.turn.reveals == hop.turn.reveals for each in handler)
        read = {each for condition in hop.conditions for each in condition.variables} if forks else set()
        return {each: value for each, value in hop.values.items() if each in read or each in hop.parameters}

    def _solve(self, summary: Summary, flip: Flip) -> Mapping[Expr, Value] | None:
        constraints = [*summary.conditions_to(flip.depth), flip.condition]
        if not all(is_location(each) for constraint in constraints for each in constraint.variables):
            constraints.append(summary.choice.domain)
        values = self._solving.solve(constraints, summary.values)
        if isinstance(values, bool):
            return None
        changed = [each for each in values if is_location(each) and values[each] != summary.values.get(each)]
        # The agent can hide an object, but cannot make one up.
        if any(not self._recorder.can_assume or (each.sort == "R" and values[each] != "null") for each in changed):
            return None
        return {each: summary.values[each] for each in summary.parameters} | values


def _is_field(action: str) -> bool:
    return action.startswith("text ")
