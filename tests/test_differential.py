"""Shadowed code against the VM's own execution of it, over cases that use every opcode."""

import re
import subprocess
from contextlib import ExitStack

import frida
import pytest

from droidconc.compiler.linker import Linker
from droidconc.compiler.summaries import Summaries
from droidconc.dex.apk import read_program
from droidconc.dex.scope import choose_scope
from droidconc.model.evaluate import evaluate
from droidconc.model.expr import const, negate, substitute
from droidconc.runner.agent import Agent
from droidconc.runner.steps import StepReader
from droidconc.solver.solver import Solver
from jvm_support import art_command, edge_inputs, hotspot_command, output_lines

INPUT = re.compile(r"@cases\.Inputs\.([a-h])#")
# What the compiler leaves to the VM, by design.
NATIVE_REASONS = re.compile(r"invoke-(custom|polymorphic)|const-method|<clinit>|budget|native method|calls java\.lang")


class Shadowed:
    """The harness, with the agent attached and every location that a case reads symbolic."""

    def __init__(self, command, jar, log, stack):
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True, bufsize=1)
        )
        stack.callback(self.process.kill)
        assert self.process.stdout.readline() == "ready\n"
        linker = Linker(choose_scope(read_program(jar), None, ["cases"]), Summaries())
        self.agent = Agent(frida.attach(self.process.pid), linker)
        self.reader = StepReader(linker)
        self.agent.call("watch", "state")

    def run(self, command):
        print(command, file=self.process.stdin)
        line = self.process.stdout.readline().removesuffix("\n")
        assert line.startswith(("returned", "threw")), f"in {command} the VM said: {line}"
        return line, self.reader.read(self.agent.call("watch", "state"))


@pytest.fixture(scope="module", params=["hotspot-d8", "hotspot-r8", "art-d8", "art-r8"])
def runs(request, build_dex, build_classes, tmp_path_factory):
    """The live shadowed VM, and for each command its native line, its shadowed line and its Step."""
    vm, _, compiler = request.param.partition("-")
    jar = build_dex("opcodes", r8=compiler == "r8")
    if vm == "art":
        command = art_command(request.getfixturevalue("art"), jar, "-Xcheck:jni", "harness.Main")
    else:
        # Otherwise the checker would print a warning, now and then, about Frida's signal handlers.
        command = hotspot_command(
            build_classes("launcher"), "-Xcheck:jni", "-XX:+AllowUserSignalHandlers", "Launch", jar
        )
    cases = output_lines(command, ["list"])[1].split()
    commands = [f"{case} {inputs}" for inputs in edge_inputs(14) for case in cases]
    native = output_lines(command, commands)[1:]
    log = tmp_path_factory.mktemp("differential") / "stderr"
    with ExitStack() as stack:
        shadowed = Shadowed(command, jar, stack.enter_context(log.open("w")), stack)
        yield shadowed, [(each, line, *shadowed.run(each)) for each, line in zip(commands, native, strict=False)]
    assert not re.search(r"JNI|in native method", log.read_text())


def test_results_and_heaps_agree(runs):
    differences = {
        command.split()[0]: (command, native, ours) for command, native, ours, _ in runs[1] if native != ours
    }
    assert not differences, "\n".join(line for lines in differences.values() for line in lines)


def test_the_cases_really_ran_shadowed(runs):
    steps = {command.split()[0]: step for command, *_, step in runs[1]}
    assert len(steps) > 120
    for case, step in steps.items():
        assert step.opaque or any(f"->{case.rpartition('.')[2]}()" in entry for entry in step.entries), case
    reasons = {reason for *_, step in runs[1] for reason in step.opaque}
    assert [reason for reason in reasons if not NATIVE_REASONS.search(reason)] == []
    assert sum(not step.opaque for step in steps.values()) > 0.85 * len(steps)


def test_constraints_and_writes_are_true_of_the_concrete_values(runs):
    checks = set()
    for command, *_, step in runs[1]:
        for site, _, condition in step.decisions:
            checks.add(site.partition("!")[2])
            assert "isa(" in repr(condition) or evaluate(condition, step.values), (command, site, condition)
        for location, write in step.writes.items():
            if write.term is not None and write.term.sort in "IJ" and str(write.new).lstrip("-").isdigit():
                assert evaluate(write.term, step.values) == int(write.new), (command, location, write.term)
    assert checks >= {"", "zero", "index", "pin", "size", "null"}


def flips(step):
    """For each decision on the inputs alone: what would take its other side, with all other state as it was."""
    fixed = {each: const(each.sort, value) for each, value in step.values.items() if not INPUT.match(each.value)}
    conditions = [substitute(decision.condition, fixed) for decision in step.decisions]
    for depth, condition in enumerate(conditions):
        if condition.variables and conditions.index(condition) == depth:
            yield depth, [*(each for each in conditions[:depth] if each.variables), negate(condition)]


def anonymous(step):
    """Its decisions and the texts that it read, without the names of objects, which are new in each run."""
    texts = [value for variable, value in step.values.items() if variable.sort == "S"]
    return re.sub(r":\d+", "", repr(step.decisions)), texts


def test_solved_inputs_take_the_predicted_branch(runs):
    shadowed, results = runs
    tried, solved = set(), 0
    for command, *_, step in reversed(results):
        case, *inputs = command.split()
        if all((case, site) in tried for site, _, _ in step.decisions):
            continue
        if anonymous(shadowed.run(command)[1]) != anonymous(step):
            continue  # It depends on static state that has moved on.
        for depth, constraints in flips(step):
            site, arm, _ = step.decisions[depth]
            if (case, site) in tried:
                continue
            tried.add((case, site))
            if (model := Solver(500).solve(constraints[:-1], constraints[-1:], step.values)) is None:
                continue
            values = dict(zip("abcdefgh", inputs, strict=True))
            values |= {INPUT.match(variable.value)[1]: str(value) for variable, value in model.items()}
            if site.endswith("!size") and arm == "fails":
                continue  # The solver may ask for gigabytes.
            _, flipped = shadowed.run(" ".join([case, *values.values()]))
            taken = [decision[:2] for decision in flipped.decisions[: depth + 1]]
            assert taken[:depth] == [decision[:2] for decision in step.decisions[:depth]], (case, values)
            assert [each for each, _ in taken[depth:]] == [site], (case, values)
            assert taken[depth][1] != arm, (case, values)
            solved += 1
    assert solved > 100
