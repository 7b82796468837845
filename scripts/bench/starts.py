"""Which apps start in the sandbox, and every way in which a short crawl of each ends badly."""

from contextlib import suppress
from pathlib import Path
from random import Random

from droidconc.errors import DroidconcError
from droidconc.explore.choices import choices_among
from droidconc.explore.crawl import crawl
from droidconc.explore.path import Path as EventPath
from droidconc.explore.walk import Walk
from droidconc.model.crash import Crash, Identity
from droidconc.model.event import PARAMETERS
from droidconc.results.faults import environment_cause
from droidconc.runner.app import open_app
from droidconc.runner.budget import RESTART_COST, Budget, BudgetSpentError, MeteredRunner
from scripts.bench.common import apks_in, parser_for, print_head, print_row


def survey(apk: Path, events: int) -> tuple[str, int, list[Crash]]:
    """Whether the app started, how many activities were seen, and the distinct failures."""
    failures: dict[Identity, Crash] = {}
    activities = set()

    def observe(path: EventPath) -> None:
        activities.add(path.step.activity)
        if (crash := path.step.crash) and crash.is_failure:
            failures.setdefault(crash.identity, crash)

    with open_app(apk) as app:
        runner = MeteredRunner(app, Budget(max_cost=RESTART_COST + events), lambda: None)
        walk = Walk(runner, choices_among(list(PARAMETERS), by_handlers=True, app=app), "off", observe)
        walk.restart()
        first = walk.path.step
        with suppress(BudgetSpentError):
            crawl(walk, Random(0))
    started = "no" if first.crash else "yes" if first.activity else "closes itself"
    return started, len(activities - {""}), list(failures.values())


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--events", type=int, default=200)
    parser.add_argument("--stacks", type=Path, help="a folder for the stack traces")
    arguments = parser.parse_args()
    print_head("App", "Starts", "Activities", "Failures")
    for apk in apks_in(arguments):
        try:
            started, activities, failures = survey(apk, arguments.events)
        except DroidconcError as error:
            print_row([apk.stem, "no", 0, error])
            continue
        described = (environment_cause(each) or each.title for each in failures)
        print_row([apk.stem, started, activities, "; ".join(described)])
        if arguments.stacks:
            (arguments.stacks / f"{apk.stem}.txt").write_text("\n".join(each.stack for each in failures))


if __name__ == "__main__":
    main()
