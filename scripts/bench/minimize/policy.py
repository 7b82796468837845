"""The time that the MDP takes to solve, with the paper's parameters.

python -m scripts.bench.minimize.policy
"""

import time

from droidconc.minimize.parameters import Parameters
from droidconc.minimize.policy import MOST_CANDIDATES, solve

if __name__ == "__main__":
    print("| Candidates | CPU seconds | Expected rounds |\n|--:|--:|--:|")
    for candidates in range(2, MOST_CANDIDATES + 1):
        started = time.process_time()
        policy = solve(candidates, Parameters())
        print(f"| {candidates} | {time.process_time() - started:.2f} | {policy.expected_rounds:.3f} |", flush=True)
