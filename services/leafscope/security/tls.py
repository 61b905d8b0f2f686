"""TLS from a folder laid out as a Kubernetes TLS Secret: tls.crt, tls.key and ca.crt."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import grpc

from leafscope.errors import SetupError
from leafscope.security.rotation import Reloading


@dataclass(frozen=True)
class Certificates:
    """The certificate, key and authority read from a folder. A part that it lacks is None."""

    chain: bytes | None = None
    key: bytes | None = field(default=None, repr=False)
    authority: bytes | None = None
    context: ssl.SSLContext | None = field(default=None, compare=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a folder's files and test-load them, so that a half-replaced pair is never used."""
        files = chain, key, authority = [folder / name for name in ("tls.crt", "tls.key", "ca.crt")]
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            parts = [file.read_bytes() if file.exists() else None for file in files]
            if parts[0] or not parts[2]:
                context.load_cert_chain(chain, key, password="")
            if parts[2]:
                context.load_verify_locations(authority)
        except OSError as error:
            raise SetupError(
                f"{folder} must be a folder with a matching tls.crt and tls.key, a ca.crt, or all "
                f"three, as PEM: {error.strerror}"
            ) from error
        return cls(parts[0], parts[1], parts[2], context)

    def for_channel(self) -> grpc.ChannelCredentials:
        """Make a client's gRPC credentials. With no ca.crt, public authorities are trusted."""
        return grpc.ssl_channel_credentials(self.authority, self.key, self.chain)


class ServerTls:
    """A server's TLS credentials, which follow their folder. `mutual` verifies clients too."""

    def __init__(self, folder: Path, mutual: bool) -> None:
        def read() -> Certificates:
            found = Certificates.read(folder)
            if not found.chain or (mutual and not found.authority):
                raise SetupError(f"{folder} has no {'ca.crt' if found.chain else 'tls.crt'}")
            return found

        self._certificates, self._mutual = Reloading(read), mutual

    def for_grpc(self) -> grpc.ServerCredentials:
        def current() -> grpc.ServerCertificateConfiguration:
            now = self._certificates.get()
            assert now.key and now.chain  # noqa: PT018
            return grpc.ssl_server_certificate_configuration([(now.key, now.chain)], now.authority)

        return grpc.dynamic_ssl_server_credentials(current(), current, self._mutual)

    def for_http(self) -> ssl.SSLContext:
        """Make an SSL context that hands each connection to the current certificates' context.

        A context resumes any session that it began, without checking the client's certificate
        again. Only swapping its certificates would therefore let a withdrawn client back in.
        """
        certificates, mutual = self._certificates, self._mutual

        class Current(ssl.SSLContext):
            def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
                context = certificates.get().context
                assert context
                context.verify_mode = ssl.CERT_REQUIRED if mutual else ssl.CERT_NONE
                return context.wrap_bio(*arguments, **options)

        return Current(ssl.PROTOCOL_TLS_SERVER)

    def client_authority(self) -> bytes | None:
        """The ca.crt that must have signed a caller's certificate, if callers need one."""
        return self._certificates.get().authority if self._mutual else None
