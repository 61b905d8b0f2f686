"""A real Prometheus on a free loopback port."""

import json
import subprocess
from contextlib import contextmanager

import psutil
import requests

from processes import eventually


@contextmanager
def prometheus(folder, job, targets, rule_files=()):
    """Scrape the targets and evaluate the rules each second. It yields a function that queries."""
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "scrape_configs": [{"job_name": job, "static_configs": targets}],
        "rule_files": [*map(str, rule_files)],
    }
    (folder / "config").write_text(json.dumps(config))
    # Debian's build keeps its series under /var/lib, where a later run would read them.
    command = ["prometheus", "--config.file=config", "--storage.tsdb.path=series"]
    command.append("--web.listen-address=127.0.0.1:0")

    def values(query):
        query = {"query": query.replace("$__rate_interval", "1m")}
        reply = requests.get(f"http://127.0.0.1:{port}/api/v1/query", query, timeout=30)
        found = reply.json()["data"]["result"] if reply.ok else []
        return [float(each["value"][1]) for each in found if each["value"][1] != "NaN"]

    with subprocess.Popen(command, cwd=folder) as process:
        try:
            sockets = psutil.Process(process.pid).net_connections
            (port,) = eventually(lambda: [c.laddr.port for c in sockets() if c.status == "LISTEN"])
            yield values
        finally:
            process.kill()
