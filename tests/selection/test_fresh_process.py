"""What a new process imports, and what it leaves on disk."""

import os
import subprocess
import sys

HEAVY = "{'sympy', 'numpy', 'numba', 'onnxruntime', 'ortools', 'networkx', 'flint'}"
MID_SIZED = """
from random import Random
from flint import fmpz_poly
import smartcas
f, g = (fmpz_poly([Random(k + s).getrandbits(64) for k in range(200)]) for s in (0, 999))
"""


def run(code, **environment):
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def loaded(code):
    return run(f"{code}\nimport sys; print(*sorted({HEAVY} & sys.modules.keys()))")


def test_importing_loads_nothing_heavy():
    assert loaded("import smartcas") == ""


def test_a_small_resultant_loads_no_more_than_sympy():
    code = "from sympy.abc import x, y; import smartcas; smartcas.resultant(x**5+y, x**4+x*y+1, x)"
    assert loaded(code) == "flint sympy"


def test_telemetry_is_off_before_onnxruntime_loads():
    code = """
import os, sys
seen = []
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
"""
    code += MID_SIZED + "smartcas.explain(smartcas.resultant, f, g); print(seen)"
    assert run(code, ORT_DISABLE_TELEMETRY="0") == "['1']"


def test_a_long_run_ends_up_on_kernels_that_the_next_process_finds(tmp_path):
    first = """
import sys
calls = 0
while "numba" not in sys.modules and calls < 5000:
    calls += smartcas.resultant(f, g) != 0
print(calls > 1, smartcas.explain(smartcas.resultant, f, g).method)
"""
    second = """
smartcas.resultant(f, g, method="modular")
from smartcas.resultants.kernels.grid import grid_images
print(len(grid_images.stats.cache_hits), len(grid_images.stats.cache_misses))
"""
    assert run(MID_SIZED + first, NUMBA_CACHE_DIR=str(tmp_path)) == "True modular"
    assert run(MID_SIZED + second, NUMBA_CACHE_DIR=str(tmp_path)) == "2 0"
    assert list(tmp_path.rglob("*.nbc"))
