"""The DEX-to-JVM translator, with real ART as the reference."""

import zipfile

import pytest

from droidconc.dex.apk import read_program
from jvm_support import art_command, edge_inputs, hotspot_command, output_lines


def scope_of(jar):
    return "-Dscope=" + "\n".join(read_program(jar).classes)


@pytest.fixture(scope="module")
def hotspot(build_classes):
    launcher = build_classes("launcher")
    return lambda *arguments, lines=(): output_lines(hotspot_command(launcher, *arguments), lines)


@pytest.mark.parametrize(("r8", "probed"), [(False, False), (True, True)])
def test_every_case_agrees_with_art(hotspot, art, build_dex, r8, probed):
    jar = build_dex("opcodes", r8=r8)
    reference = art_command(art, jar, "harness.Main")
    cases = output_lines(reference, ["list"])[1].split()
    assert len(cases) > 120
    commands = [f"{case} {inputs}" for inputs in edge_inputs(100) for case in cases]

    expected = output_lines(reference, commands)[1:]
    actual = hotspot(*[scope_of(jar)] * probed, "Launch", jar, lines=commands)[1 : len(commands) + 1]

    differences = {
        command.split()[0]: (command, ours, theirs)
        for command, ours, theirs in zip(commands, actual, expected, strict=True)
        if ours != theirs
    }
    assert differences == {}
    assert not [line for line in expected if "VerifyError" in line]


def test_the_cases_use_every_opcode(hotspot, build_dex):
    # There are 224 instructions and 3 kinds of payload.
    assert hotspot("UnusedOpcodes", build_dex("opcodes")) == ["227"]


@pytest.mark.parametrize(
    ("case", "a", "arms"),
    [
        ("branchToNext", 0, {(2, "taken")}),
        ("branchToNext", -1, {(2, "not")}),
        ("backwardSwitch", 1, {(7, "0"), (7, "default")}),
        ("backwardSwitch", 2, {(7, "default")}),  # Key 1 jumps to the default.
        ("backwardSwitch", 3, {(7, "2")}),
    ],
)
def test_probes_report_the_arms_taken(hotspot, build_dex, case, a, arms):
    jar = build_dex("opcodes")
    lines = hotspot("-Dscope=Lcases/Oddities;", "Launch", jar, lines=[f"cases.Oddities.{case} {a} 0 0 0 0 0 0 0"])
    probes = [line.split() for line in lines[2:]]
    assert {(int(offset), arm) for _, offset, arm in probes} == arms
    assert {read_program(jar).method_ref(int(method)).name for method, _, _ in probes} == {case}


def test_method_ids_count_dex_files(hotspot, build_dex, tmp_path):
    multidex = tmp_path / "multidex.jar"
    with zipfile.ZipFile(multidex, "w") as archive:
        for name, folder in [("classes.dex", "reflection"), ("classes2.dex", "opcodes")]:
            archive.writestr(name, zipfile.Path(build_dex(folder), "classes.dex").read_bytes())
    command = "cases.Oddities.branchToNext 0 0 0 0 0 0 0 0"
    method = int(hotspot("-Dscope=Lcases/Oddities;", "Launch", multidex, lines=[command])[2].split()[0])
    assert method >> 16 == 1
    assert read_program(multidex).method_ref(method).name == "branchToNext"


def test_reflection_and_stack_traces_agree_with_art(hotspot, art, build_dex):
    jar = build_dex("reflection")
    lines = hotspot("Launch", jar, "Reflect")
    assert lines == output_lines(art_command(art, jar, "Reflect"))
    assert lines[-1].startswith("[Reflect.main(Reflect.java:")


def test_oversized_methods_and_strings_agree_with_art(hotspot, art, build_dex, tmp_path):
    """A loop, a handler, a monitor and a switch all cross the parts into which the method is split."""
    padding = "".join(f"mul-int/lit8 v1, v1, 31\nadd-int/lit16 v1, v1, {step}\n" for step in range(3000))
    (tmp_path / "huge").mkdir()
    (tmp_path / "huge/Huge.smali").write_text(f"""
        .class public LHuge;
        .super Ljava/lang/Object;
        .field static text:Ljava/lang/String; = "{"long" * 20_000}"
        .method static run(ILjava/lang/Object;)J
            .registers 6
            const/4 v1, 1
            monitor-enter p1
            :loop
            {padding}
            :start
            div-int v0, v1, p0
            {padding}
            sparse-switch p0, :table
            rem-int/lit8 v0, p0, 3
            div-int/2addr v1, v0
            :end
            .catchall {{:start .. :end}} :caught
            add-int/lit8 p0, p0, -1
            goto/32 :loop
            :caught
            move-exception v0
            {padding}
            :done
            monitor-exit p1
            int-to-long v2, v1
            return-wide v2
            :table
            .sparse-switch
                4 -> :done
            .end sparse-switch
        .end method
        .method public static main([Ljava/lang/String;)V
            .registers 5
            sget-object v0, LHuge;->text:Ljava/lang/String;
            invoke-virtual {{v0}}, Ljava/lang/String;->length()I
            move-result v0
            rem-int/lit8 v0, v0, 9
            sget-object v1, Ljava/lang/System;->out:Ljava/io/PrintStream;
            :next
            invoke-static {{v0, p0}}, LHuge;->run(ILjava/lang/Object;)J
            move-result-wide v2
            invoke-virtual {{v1, v2, v3}}, Ljava/io/PrintStream;->println(J)V
            add-int/lit8 v0, v0, -1
            if-gez v0, :next
            return-void
        .end method
    """)
    jar = build_dex(tmp_path / "huge")
    expected = output_lines(art_command(art, jar, "Huge"))
    assert len(expected) == 9
    assert hotspot("Launch", jar, "Huge") == expected
