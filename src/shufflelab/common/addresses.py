"""URLs without their secrets, for all that shufflelab writes or prints."""

import re
from typing import Any

_HIDDEN = "REDACTED"
_URL = re.compile(r"https?://[^\s\"<>]*[^\s\"<>'.,:;)\]}]", re.IGNORECASE)
_HOST = re.compile(r"(\[.*\]|[^:]*)(:\d*)?")
_HARMLESS = re.compile(r"(download|dl|raw|format|export|inline)=\w{0,10}", re.IGNORECASE)


def public_url(url: str) -> str:
    """The URL without a user, a password or a fragment, and with its query's values hidden.

    >>> public_url("https://ada:secret@example.org/a.csv?token=secret&download=1")
    'https://example.org/a.csv?token=REDACTED&download=1'
    """
    scheme, separator, rest = url.partition("://")
    if not separator:
        return url
    authority = re.split("[/?#]", rest)[0]
    host = authority.rpartition("@")[2]
    if _HOST.fullmatch(host):
        address = host + rest.removeprefix(authority)
    else:
        # The password holds a sign that should have been escaped.
        _, _, address = rest.rpartition("@")
    place, mark, query = address.partition("#")[0].partition("?")
    return f"{scheme}://{place}{mark}{'&'.join(map(_public_field, query.split('&')))}"


def _public_field(field: str) -> str:
    if not field or _HARMLESS.fullmatch(field):
        return field
    name, sign, value = field.partition("=")
    # A token may stand alone, and may end in the signs that pad base64.
    return f"{name}={_HIDDEN}" if sign and value.strip("=") else _HIDDEN


def public_text(text: str) -> str:
    """The text with each URL in its public form."""
    return _URL.sub(lambda url: public_url(url[0]), text)


def with_public_urls(study: Any) -> Any:
    """A study as JSON, with the public form of each value of a key `url`."""
    if isinstance(study, list):
        return list(map(with_public_urls, study))
    if not isinstance(study, dict):
        return study
    public = {key: with_public_urls(value) for key, value in study.items()}
    if isinstance(study.get("url"), str) and "sha256" in study:
        public["url"] = public_url(study["url"])
    return public
