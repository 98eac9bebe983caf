"""Why a request got no response, and whether the cause may be on our side."""

import errno
import socket
from enum import Enum, auto

import aiohttp

from crawler.downloader.address_guard import PrivateAddress
from storage.system import system

_NO_ROUTE = (errno.ENETUNREACH, errno.ENETDOWN, errno.EADDRNOTAVAIL)
_NO_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)


class Cause(Enum):
    INVALID = auto()  # the request was never sent
    LOCAL = auto()  # this process was suspended, or ran out of sockets
    PROXY = auto()  # it cannot be reached
    PROXY_LOGIN = auto()
    GATEWAY = auto()  # the proxy cannot reach the site
    NO_NAME = auto()
    NO_DNS = auto()
    NO_ROUTE = auto()
    REFUSED = auto()
    TLS = auto()
    TIMEOUT = auto()
    BROKEN = auto()


class FetchError(Exception):
    """No response was received. The message never quotes aiohttp's, which may contain a URL with a key."""

    def __init__(self, reason: str, cause: Cause) -> None:
        super().__init__(reason)
        self.cause = cause

    @property
    def transient(self) -> bool:
        """It may be retried immediately."""
        return self.cause in (Cause.BROKEN, Cause.LOCAL)


class MiddlewareError(Exception):
    """A downloader middleware ignored a request, or failed on it. Neither the site nor the network is to blame."""


def broken_answer() -> FetchError:
    return FetchError("its answer was cut off or garbled", Cause.BROKEN)


def proxy_error(status: int) -> FetchError:
    if status == 407:
        return FetchError("the proxy asks for a login (HTTP 407)", Cause.PROXY_LOGIN)
    return FetchError(f"the proxy could not connect (HTTP {status})", Cause.GATEWAY)


def translate_error(error: Exception) -> Exception:
    match error:
        case _ if isinstance(error.__cause__, PrivateAddress):
            return PrivateAddress()
        case OSError() if error.errno in _NO_RESOURCES:
            return FetchError("this machine has no free socket", Cause.LOCAL)
        case aiohttp.ClientProxyConnectionError():
            return FetchError("the proxy cannot be reached", Cause.PROXY)
        case aiohttp.ClientHttpProxyError():
            return proxy_error(error.status)
        case aiohttp.ClientConnectorCertificateError():
            detail = getattr(error.certificate_error, "verify_message", "")
            return FetchError(f"its certificate is not valid: {detail}", Cause.TLS)
        case aiohttp.ClientSSLError():
            return FetchError("the TLS handshake failed", Cause.TLS)
        case aiohttp.ClientConnectorDNSError():
            return FetchError(
                "its name does not resolve", Cause.NO_DNS if error.errno == socket.EAI_AGAIN else Cause.NO_NAME
            )
        case aiohttp.ClientConnectorError():
            no_route = error.errno in _NO_ROUTE or getattr(error.os_error, "winerror", 0) in system.NO_ROUTE_CODES
            return FetchError("it accepts no connection", Cause.NO_ROUTE if no_route else Cause.REFUSED)
        case TimeoutError():
            return FetchError("it took too long to answer", Cause.TIMEOUT)
        case ValueError():
            return FetchError("its address or a header is not valid", Cause.INVALID)
    return broken_answer()
