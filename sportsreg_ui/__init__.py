"""What the pages share: the frame of a page, controls, caching, charts and the launcher."""

import ctypes
import os
import platform

_M_ARENA_MAX = -8  # in glibc's malloc.h

# The matrices are small, and a spinning BLAS thread takes a core from the browser and from other visitors.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Every run of a page is a new thread. Arrow's allocator, and glibc's, would give each a heap of its own,
# where what one visitor has freed is of no use to the next.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
if platform.libc_ver()[0] == "glibc":
    ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
