"""The time and the memory that reading a Monkey log takes, by its length.

python -m scripts.bench.minimize.loading
"""

import tempfile
import time
import tracemalloc
from pathlib import Path

from droidconc.interchange.reading import read_trace
from scripts.bench.common import print_head, print_row

_TAP = ":Sending Touch (ACTION_DOWN): 0:({0}.0,9.0)\n:Sending Touch (ACTION_UP): 0:({0}.5,9.5)\n"
_PAUSE = "Sleeping for 300 milliseconds\n"


def main() -> None:
    print_head("Taps", "CPU seconds", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "monkey.log")
        for taps in (10_000, 100_000):
            path.write_text("".join(_TAP.format(each % 1000) + _PAUSE for each in range(taps)))
            started = time.process_time()
            assert len(read_trace(path).trace.events) == taps
            seconds = time.process_time() - started
            tracemalloc.start()
            read_trace(path)
            print_row([f"{taps:,}", f"{seconds:.2f}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}"])
            tracemalloc.stop()


if __name__ == "__main__":
    main()
