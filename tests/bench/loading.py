"""Benchmarks of the runtime."""

import statistics

import data
from timing import OUT, clear, cook, duration, faster, program, row

PAK = OUT / "data.pak"
NO_WORKERS = -1


def seconds_of(*runs, rounds=5):
    """The median time that each run of bench_loading reports. They take turns."""
    samples = [[program("bench_loading", *run)["seconds"] for run in runs] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*samples)]


def assets():
    clear()
    cook(data.supertux(), "--no-cache")
    many, one, peer = seconds_of(("all", PAK, 0), ("all", PAK, NO_WORKERS), ("physfs", data.zipped(data.supertux(), "supertux")))
    faster("All of SuperTux in memory", many, peer, "PhysicsFS + stb_image", 5)
    faster("  on one thread", one, peer, "PhysicsFS + stb_image", 3)

    figures = program("bench_loading", "stream", PAK)
    row("Update while streaming, 99th percentile", duration(figures["p99"]), figures["p99"] * 6000, at_most=3, unit="% of a frame")
    sizes = f"{figures['loaded'] / 1e6:.1f} MB loaded, {figures['loading'] / 1e6:.1f} MB in flight"
    row("  peak memory against the budget", sizes, figures["loaded"] / figures["budget"], at_most=1)


def scaling():
    costs = []
    for count in (10000, 100000):
        clear()
        cook(data.small_files(count), "--no-cache")
        costs.append(seconds_of(("all", PAK, 0))[0] / count)
    row("Cost of an asset, 10,000 and 100,000", f"{duration(costs[0])}; {duration(costs[1])}", costs[1] / costs[0], at_most=1.5)


GROUPS = [assets, scaling]
