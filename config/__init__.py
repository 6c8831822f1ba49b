import os

import compat  # noqa: F401 (keeps released import paths working)

# Our matrices are small, and after each product NumPy's idle threads would spin on the other cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
