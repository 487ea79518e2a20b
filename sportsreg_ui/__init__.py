"""What the pages share: the frame of a page, controls, caching, charts and the launcher."""

import os

# The matrices are small, and a spinning BLAS thread takes a core from the browser and from other visitors.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Arrow's own allocator holds on to what each thread has freed, and every run of a page is a new thread.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
