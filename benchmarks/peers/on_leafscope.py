"""Prints the CPU seconds and the elapsed seconds that a whole diagnosis of each photo takes.

It uses whichever version of Leafscope PYTHONPATH names.
"""

import sys
import time

from leafscope.client import Client

client, paths = Client(), sys.argv[1:]
for path in paths[:4]:
    client.diagnose(path)
cpu, start = time.process_time(), time.perf_counter()
for path in paths:
    client.diagnose(path)
print((time.process_time() - cpu) / len(paths), (time.perf_counter() - start) / len(paths))
