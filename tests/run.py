"""Runs the test programs that are named, then the Python tests of the commands, and totals them."""

import os
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent

# For an emulator, which is too slow for all of them.
PORTABLE = ["test_portable.py", "test_compat.py", "test_corpus.py", "test_misuse.py"]


def run_program(program):
    """Returns how many of its tests passed, failed and were skipped."""
    environment = {**os.environ, "LOCPATH": os.environ["KTX_BUILD"] + "/locales"}
    done = subprocess.run([*shlex.split(os.environ.get("KTX_RUN", "")), program], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=900)
    output = done.stdout.decode(errors="replace").replace("\r\n", "\n")
    passed = output.count("[       OK ]")
    skipped = len(set(re.findall(r"\[  SKIPPED \] (\w+)$", output, re.M)))
    failed = max(len(set(re.findall(r"\[  FAILED  \] (\w+)$", output, re.M))), done.returncode != 0)
    print(output if failed else f"{Path(program).name}: ok ({passed})", flush=True)
    return passed, failed, skipped


def run_python():
    patterns = PORTABLE if "--portable" in sys.argv else ["test*.py"]
    result = unittest.TextTestRunner().run(unittest.TestSuite(unittest.TestLoader().discover(TESTS / "cli", each) for each in patterns))
    failed = len(result.failures) + len(result.errors)
    return max(result.testsRun - failed - len(result.skipped), 0), failed, len(result.skipped)


os.chdir(TESTS.parent)
# Mesa in software, with no window and no threads.
os.environ.update(EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true")
results = [run_program(argument) for argument in sys.argv[1:] if not argument.startswith("--")]
if "--programs-only" not in sys.argv:
    results.append(run_python())
passed, failed, skipped = map(sum, zip(*results))
print(f"{passed} passed, {failed} failed, {skipped} skipped")
sys.exit(failed > 0)
