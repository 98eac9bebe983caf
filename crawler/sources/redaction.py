"""Removes what identifies an account from a service's error message, before it is shown, logged or stored."""

import re
from base64 import b64encode
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import quote, quote_plus

from storage.redaction import redact

_MAX_CHARACTERS = 2000  # far more than is shown
_EMAIL = re.compile(r"[\w.%+*'-]{1,64}(@|%40)[\w*-]+(\.[\w*-]+)+")
_IPV6_CANDIDATE = re.compile(r"(\b[0-9a-f]{1,4})?(:[0-9a-f]{0,4}){2,9}", re.IGNORECASE)
_IPV4 = re.compile(r"(::ffff:)?(?<!\d)\d{1,3}(\.\d{1,3}){3}(?!\d)")
_TOKEN = re.compile(
    r"""[0-9a-f]{8} (-[0-9a-f]{4}){3} -[0-9a-f]{12}  # a UUID
    | \b (?=[a-z]*\d) [a-z0-9]{20,}  # a key or an account id other than the one that was sent
    | \b [\w-]+ \*{3,} [\w-]*  # a partly masked key
    """,
    re.VERBOSE | re.IGNORECASE,
)


def redact_message(message: str, credentials: Iterable[str]) -> str:
    """The message without keys, e-mail addresses and IP addresses. A credential is a key, or `login:password`."""
    secrets = {secret for credential in credentials for secret in (credential, credential.partition(":")[2]) if secret}
    for form in sorted({form for secret in secrets for form in _encodings(secret)}, key=len, reverse=True):
        message = message.replace(form, "[key]")
    message = _EMAIL.sub("[e-mail address]", redact(message[:_MAX_CHARACTERS]))
    message = _IPV6_CANDIDATE.sub(_without_ipv6, _IPV4.sub("[IP address]", message))
    return _TOKEN.sub("[key]", message)


def _encodings(secret: str) -> set[str]:
    """Services echo requests, in which the secret may be encoded."""
    return {secret, quote(secret, safe=""), quote_plus(secret), repr(secret)[1:-1], b64encode(secret.encode()).decode()}


def _without_ipv6(candidate: re.Match[str]) -> str:
    """A time such as 12:30:00 stays."""
    text = candidate[0]
    if not text.strip(":"):
        return text
    for address in (text, text.removeprefix(":"), text.removesuffix(":")):  # the colon may be punctuation
        try:
            ip_address(address)
        except ValueError:
            continue
        return text.replace(address, "[IP address]")
    return text
