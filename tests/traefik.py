"""A real Traefik, as the Ingress controller of one namespace."""

import subprocess
from contextlib import contextmanager

import psutil

from drawing import ROOT
from processes import eventually

EXAMPLE = ROOT / "examples" / "traefik"


@contextmanager
def traefik(namespace, folder):
    """Run it on loopback and give its port. `folder` holds the gateway's ca.crt."""
    command = [
        "traefik",
        "--global.checkNewVersion=false",
        "--global.sendAnonymousUsage=false",
        "--entryPoints.websecure.address=127.0.0.1:0",
        "--entryPoints.websecure.http.tls=true",
        "--entryPoints.websecure.transport.respondingTimeouts.readTimeout=0",
        f"--providers.kubernetesIngress.namespaces={namespace.name}",
        f"--providers.file.filename={EXAMPLE / 'transport.yaml'}",
    ]
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            sockets = psutil.Process(process.pid).net_connections
            yield eventually(lambda: [c.laddr.port for c in sockets() if c.status == "LISTEN"])[0]
        finally:
            process.kill()
