"""Completes a certificate chain from the issuer addresses in its certificates (AIA, RFC 5280), as browsers do."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import crypto

from storage.system import system
from storage.web.urls import host_of, resolve

_MAX_FETCHES = 5  # for one chain
_MAX_CACHED = 1_000
_FORMATS: tuple[Callable[[bytes], list[x509.Certificate]], ...] = (
    lambda data: [x509.load_der_x509_certificate(data)],
    x509.load_pem_x509_certificates,
    pkcs7.load_der_pkcs7_certificates,
    pkcs7.load_pem_pkcs7_certificates,
)
_INVALID = (ValueError, x509.InvalidVersion, x509.DuplicateExtension, x509.UnsupportedGeneralNameType, crypto.Error)

# It takes an address and the one host that may be private, and gives no bytes if it fails.
Download = Callable[[str, str | None], Awaitable[bytes]]


class ChainCompleter:
    """`context` holds a fetched certificate only once it is proven to lead to one of the system's roots."""

    def __init__(self) -> None:
        self._fetched: dict[str, asyncio.Future[bytes]] = {}

    @cached_property
    def context(self) -> ssl.SSLContext:
        context = _default_context()
        context.verify_flags &= ~ssl.VERIFY_X509_PARTIAL_CHAIN  # or an intermediate would be a trust anchor
        return context

    async def complete(self, sent: list[str], trusted_host: str | None, download: Download) -> bool:
        """Whether the chain that a server sent, in PEM, now leads to a root."""
        with suppress(*_INVALID):
            known = x509.load_pem_x509_certificates("".join(sent).encode())
            asked: set[str] = set()
            while not (chain := self._verified(known)):
                url = next((url for one in reversed(known) for url in _issuer_urls(one) if url not in asked), None)
                if not url or len(asked) >= _MAX_FETCHES:
                    return False
                asked.add(url)
                known += await self._fetch(url, trusted_host if host_of(url) == trusted_host else None, download)
            for intermediate in chain[1:-1]:
                self.context.load_verify_locations(cadata=intermediate.to_cryptography().public_bytes(Encoding.DER))
            return True
        return False

    @cached_property
    def _roots(self) -> crypto.X509Store:
        roots, paths = crypto.X509Store(), ssl.get_default_verify_paths()
        if paths.cafile or paths.capath:
            roots.load_locations(paths.cafile, paths.capath)
        for root in _default_context().get_ca_certs(binary_form=True):  # Windows keeps its roots in no file
            with suppress(crypto.Error):
                roots.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, root))
        return roots

    def _verified(self, certificates: list[x509.Certificate]) -> list[crypto.X509]:
        leaf, *untrusted = map(crypto.X509.from_cryptography, certificates)
        try:
            return crypto.X509StoreContext(self._roots, leaf, untrusted).get_verified_chain()
        except crypto.X509StoreContextError:
            return []

    async def _fetch(self, url: str, trusted_host: str | None, download: Download) -> list[x509.Certificate]:
        if url not in self._fetched:
            if len(self._fetched) >= _MAX_CACHED:
                self._fetched.clear()
            self._fetched[url] = asyncio.ensure_future(download(url, trusted_host))
        if not (data := await asyncio.shield(self._fetched[url])):
            self._fetched.pop(url, None)
        for load in _FORMATS:
            with suppress(*_INVALID):
                return load(data)
        return []


def _default_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if system.EXTRA_ROOTS:
        context.load_verify_locations(system.EXTRA_ROOTS)
    return context


def _issuer_urls(certificate: x509.Certificate) -> list[str]:
    return [
        url
        for extension in certificate.extensions
        if isinstance(extension.value, x509.AuthorityInformationAccess)
        for access in extension.value
        if access.access_method == AuthorityInformationAccessOID.CA_ISSUERS
        and isinstance(access.access_location, x509.UniformResourceIdentifier)
        and (url := resolve(access.access_location.value, access.access_location.value))
    ]
