"""Running, timing and printing."""

import shutil
import statistics
import subprocess
import time

from data import BUILD, DATA

OUT = DATA / "out"
COOK = BUILD / "ktx-cook"


def clear():
    """Empties the output folder, and waits for the disk so that no run pays for the one before."""
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    subprocess.run(["sync"], check=True)


def run(*command):
    return subprocess.run([str(part) for part in command], check=True, capture_output=True, text=True)


def cook(source, *options):
    return run(COOK, source, "-o", OUT / "data.pak", *options)


def program(name, *arguments):
    """Runs a benchmark program, and returns the figures that it prints."""
    lines = run(BUILD / "tests/bench" / name, *arguments).stdout.splitlines()
    return {line.split()[0]: float(line.split()[1]) for line in lines}


def race(*contenders, rounds=5, before=lambda: None):
    """The median seconds of each contender. They take turns, so that drift falls on all alike."""
    times = [[] for _ in contenders]
    for _ in range(rounds):
        for samples, contender in zip(times, contenders):
            before()
            start = time.perf_counter()
            contender()
            samples.append(time.perf_counter() - start)
    return [statistics.median(samples) for samples in times]


def peak_mb(*command):
    return int(run("/usr/bin/time", "-f", "%M", *command).stderr.split()[-1]) * 1024 / 1e6


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def row(work, figures, value=None, at_most=None, at_least=None, unit="x"):
    verdict = "" if value is None else f"{value:.3g}{unit}"
    if at_most is not None:
        verdict += f" (at most {at_most}: {'met' if value <= at_most else 'MISSED'})"
    if at_least is not None:
        verdict += f" (at least {at_least}: {'met' if value >= at_least else 'MISSED'})"
    print(f"{work:<46} {figures:<48} {verdict}", flush=True)


def slower(work, ours, theirs, peer, at_most):
    row(work, f"{duration(ours)}; {peer} {duration(theirs)}", ours / theirs, at_most=at_most)


def faster(work, ours, theirs, peer, at_least=None):
    row(work, f"{duration(ours)}; {peer} {duration(theirs)}", theirs / ours, at_least=at_least, unit="x as fast")
