"""The events a second that `explore` fires with one sandbox and with more, start-up included. It needs an idle machine.

python -m scripts.bench.pool FOLDER_OF_APKS [NAME]...
"""

from pathlib import Path

from scripts.bench.common import apks_in, droidconc, parser_for, print_head, print_row


def rate(apk: Path, strategy: str, jobs: int, time: str) -> float:
    summary = droidconc("explore", apk, "--strategy", strategy, "--jobs", jobs, "--time", time, "--no-minimize")
    return float(summary["events"] / summary["seconds"])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--time", default="60s", help="of each run")
    parser.add_argument("--strategies", nargs="+", default=["monkey", "auto"])
    options = parser.parse_args()
    print_head("App", "Strategy", "One sandbox", f"{options.jobs} sandboxes", "Ratio")
    for apk in apks_in(options):
        droidconc("explore", apk, "--events", 21)  # Fills the caches, which would slow only the first run.
        for strategy in options.strategies:
            one, more = (rate(apk, strategy, jobs, options.time) for jobs in (1, options.jobs))
            print_row([apk.stem, strategy, f"{one:.0f}", f"{more:.0f}", f"{more / one:.2f}"])


if __name__ == "__main__":
    main()
