"""Minimises a trace on a Ray cluster of two nodes, and kills a worker on the way. test_pool.py runs it."""

import json
import os
import signal
import sys
from pathlib import Path
from unittest.mock import patch

os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # The latter means loopback.

import ray
from ray.cluster_utils import Cluster

from droidconc.errors import InputError
from droidconc.interchange.reading import Imported
from droidconc.minimize.command import MinimizeRun, Request
from droidconc.minimize.session import Method
from droidconc.model.event import Event
from droidconc.pool.opening import open_pool
from droidconc.pool.recipe import Recipe
from droidconc.results.folder import RunFolder
from droidconc.results.trace import Trace
from droidconc.runner.budget import Budget
from droidconc.targets.device.options import DeviceOptions

MENU, BACK = Event.of("menu"), Event.of("back")


def whereabouts(_app):
    return ray.get_runtime_context().get_node_id(), os.getpid()


class Killer(Budget):
    """Kills a process at the tenth run."""

    victim = 0

    def check(self, cost=0):
        if self.restarts >= 10 and self.victim:
            victim, self.victim = self.victim, 0
            os.kill(victim, signal.SIGKILL)


def main(apk, out):
    cluster = Cluster()
    # The dashboard's process asks the cloud providers' metadata servers where it is, even with statistics off.
    with patch("ray._private.node.Node.start_api_server"):
        for resources in ({}, {"device:phone-1": 1}):
            cluster.add_node(num_cpus=1, resources=resources, node_ip_address="127.0.0.1", include_dashboard=False)
    with open_pool(Recipe(apk), ray=cluster.address) as pool:
        with pool.lease() as first, pool.lease() as second:
            places = dict(worker.call(whereabouts) for worker in (first, second))
        budget = Killer()
        budget.victim = min(places.values())
        trace = Trace("", (MENU, BACK) * 3 + (Event.of("tap", x=340, y=28), Event.of("tap", x=258, y=28)))
        run = MinimizeRun(pool, Imported(trace), Request(Method(), activity="TicketsActivity"), budget)
        summary = run.perform(RunFolder(Path(out), "demo"))
    refusal = ""
    try:
        with open_pool(Recipe(apk), [DeviceOptions("phone-2", yes=True)], ray=cluster.address):
            pass
    except InputError as error:
        refusal = str(error)
    print(json.dumps({"nodes": len(places), "summary": summary, "refusal": refusal}))
    cluster.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
