"""The report, in Chromium and as JUnit XML.

It is made from fixtures/runs/format-1, a run of the bank app that every release must open. Never regenerate it.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from bank_support import CRASH
from cli_support import ENVIRONMENT, droidconc, refusal, summary_of
from droidconc import api
from droidconc.report.page import _sequences_saved
from droidconc.results.result import Level

RUN = Path(__file__).parent / "fixtures/runs/format-1"
MARKUP = '</title></pre></script>"\'><img src=x onerror="window.pwned=1">'
_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(RUN, tmp_path / "run")


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium and chromium-driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for argument in ["--headless", *(f"--disable-{each}" for each in _QUIET), *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


def show(browser, *runs, **options):
    """Gives a function from a selector to elements. The page is moved first, so that it has only itself."""
    page = Path(api.report(runs, **options)["report"])
    browser.set_window_size(1200, 900)
    browser.get(page.rename(runs[0].parent / "alone.html").as_uri())
    assert browser.get_log("browser") == []
    assert browser.execute_script("return [window.pwned, performance.getEntriesByType('resource')]") == [None, []]
    return lambda selector: browser.find_elements(By.CSS_SELECTOR, selector)


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_crash_comes_first_with_its_steps_stack_and_command(browser, run):
    find = show(browser, run)
    sections = [each.get_attribute("id") for each in find("section")]
    assert sections == ["crashes", "growth", "screens", "classes", "pruning", "tests"]
    assert find(".crash h3")[0].text == CRASH[0]
    assert f"at {CRASH[1]}(Account.java" in find(".crash pre")[0].text
    assert find(".crash .command code")[0].text.endswith(f"{run}/crashes/1.json --config /home/ada/rules.toml")
    assert find("figcaption")[0].text.startswith("1. Replace the text of the")
    tap = json.loads((run / "crashes/1.json").read_text())["events"][1]
    picture, mark = find(".film use")[1].rect, find("circle.touch")[0].rect
    for axis, side, size in (("x", "width", 360), ("y", "height", 640)):
        assert (mark[axis] + mark[side] / 2 - picture[axis]) * size / picture[side] == pytest.approx(tap[axis], abs=5)
    decode = "return Promise.all([...document.querySelectorAll('image')].map(async each => {"
    decode += "const image = new Image(); image.src = each.href.baseVal; await image.decode(); return image.width}))"
    assert set(browser.execute_script(decode)) == {360}


def test_a_branch_leads_to_its_test_or_its_condition(browser, run):
    find = show(browser, run)
    find("#filter")[0].send_keys("REDEEM")
    (row,) = (each for each in find(".class") if each.is_displayed())
    row.find_element(By.TAG_NAME, "summary").click()
    assert "needs " in row.text
    link = row.find_element(By.PARTIAL_LINK_TEXT, "tests/")
    name = link.text
    link.click()
    assert f"droidconc replay /home/ada/bank.apk {run}/{name}" in find("#tests details[open]")[0].text


def test_pointing_at_a_screen_shows_its_moves(browser, run):
    find = show(browser, run)
    assert (len(find(".screen")), len(find(".screen.crashed")), len(find(".move.lit"))) == (2, 1, 0)
    webdriver.ActionChains(browser).move_to_element(find(".screen rect")[0]).perform()
    assert len(find(".move.lit")) == 1


def test_it_fits_a_phone(browser, run):
    show(browser, run)
    browser.set_window_size(500, 900)
    assert browser.execute_script("return document.documentElement.scrollWidth <= window.innerWidth")


def test_no_text_becomes_markup(browser, run):
    def spoilt(value):
        if isinstance(value, dict):
            return {
                key: each if key in ("kind", "trace", "pictures", "picture") else spoilt(each)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [*map(spoilt, value)]
        return f"{value}{MARKUP}\ud800\0" if isinstance(value, str) else value

    find = show(browser, run)
    assert MARKUP in find(".crash pre")[0].text
    assert MARKUP in find("figcaption")[1].text
    for path in run.rglob("*.json"):
        path.write_text(json.dumps(spoilt(json.loads(path.read_text()))))
    find = show(browser, run)
    assert (len(find("img")), len(find("script")), MARKUP in browser.title) == (0, 1, True)
    assert MARKUP in ElementTree.parse(run / "junit.xml").find(".//failure").get("message")


def test_a_folder_cannot_draw_another_file_into_its_report(run, tmp_path):
    (tmp_path / "private").write_text("private " * 3)
    for picture in list(run.glob("pictures/*")):
        picture.unlink()
        picture.symlink_to(tmp_path / "private")
    assert "base64," not in Path(api.report([run])["report"]).read_text()


def cases(path):
    return {each.get("name"): [part.tag for part in each] for each in ElementTree.parse(path).iter("testcase")}


def test_junit_fails_for_a_crash_and_for_a_run_that_was_killed(run):
    assert f"Report: {run}/report.html" in droidconc("report", run).stdout
    assert cases(run / "junit.xml") == {" in ".join(CRASH): ["failure"], "contest": []}
    edit(run / "summary.json", stopped="running", crashes=[])
    shutil.rmtree(run / "crashes")
    api.report([run])
    assert cases(run / "junit.xml") == {"no crash": [], "contest": ["error"]}


@pytest.fixture
def lesser(run, tmp_path):
    """A run that has only the first test."""
    other = shutil.copytree(run, tmp_path / "lesser", ignore=shutil.ignore_patterns("crashes", "[2-9].json"))
    first = api.load(run).summary["tests"][:1]
    edit(other / "summary.json", branches={"total": 8, "covered": []}, crashes=[], tests=first)
    return other


def test_runs_are_merged(browser, run, lesser, tmp_path):
    merged = api.report([lesser, run, run], out=tmp_path / "both")
    assert (len(merged["runs"]), len(merged["crashes"])) == (2, 1)
    assert merged["branches"]["covered"] == api.load(run).branches.covered
    find = show(browser, lesser, run, out=tmp_path / "both")
    assert (len(find(".line")), len(find(".screen"))) == (2, 2)
    assert "is a run folder" in refusal("report", run, lesser, "--out", run)


def test_another_programs_results_are_not_replaced(run, tmp_path):
    (tmp_path / "junit.xml").write_text("<testsuites/>")
    with pytest.raises(api.InputError, match="another program's"):
        api.report([run], out=tmp_path)
    assert (tmp_path / "junit.xml").read_text() == "<testsuites/>"


def test_only_a_new_crash_fails_a_comparison(browser, run, lesser, tmp_path):
    out = tmp_path / "compared"
    worse = summary_of("report", run, "--against", lesser, "--out", out, status=1)["comparison"]
    assert (len(worse["new_crashes"]), bool(worse["gained"]), worse["lost"]) == (1, True, [])
    assert show(browser, run, against=[lesser], out=out)(".crash .badge")
    assert not api.report([run], against=[run], out=out)["comparison"]["new_crashes"]
    assert cases(out / "junit.xml")[" in ".join(CRASH)] == ["skipped"]
    edit(lesser / "summary.json", apk_sha256="0" * 64)
    better = api.report([lesser], against=[run], out=out)["comparison"]
    assert (better["same_apk"], len(better["gone_crashes"]), better["lost"]) == (False, 1, [])
    with pytest.raises(api.InputError, match="different APKs"):
        api.report([run, lesser])


def test_the_saving_is_exact_where_every_path_branches_alike():
    levels = [Level(4, 1, 0, {"merge": 3}, 0), Level(4, 2, 0, {"merge": 2}, 0), Level(8, 8, 0, {}, 0)]
    assert 16 + _sequences_saved(levels) == 4 + 4**2 + 4**3


def test_help_loads_nothing_heavy():
    line = [sys.executable, "-X", "importtime", "-m", "droidconc", "explore", "--help"]
    result = subprocess.run(line, capture_output=True, text=True, env=ENVIRONMENT, check=True)
    loaded = {each.rpartition("|")[2].strip() for each in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"droidconc.api", "frida", "z3", "rich", "jinja2", "numpy", "PIL"}
