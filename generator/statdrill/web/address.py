"""Where a site listens, and the names under which it answers."""

import errno
import ipaddress
import re
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from statdrill.errors import UserError

_PUBLIC = re.compile(
    r"(https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\]))(:\d{1,5})?((?:/[\w.~-]+)*)/*", re.I | re.A
)
_DEFAULT_PORT = {"http": ":80", "https": ":443"}
_EVERYWHERE = ("0.0.0.0", "::")


class Address(NamedTuple):
    host: str
    port: int
    public: str = ""
    """The address that a proxy in front of the site has, with no slash at its end."""

    @property
    def local(self) -> str:
        host = socket.gethostname().lower() if self.host in _EVERYWHERE else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def url(self) -> str:
        return self.public or self.local

    @property
    def prefix(self) -> str:
        return urlsplit(self.public).path

    @property
    def is_private(self) -> bool:
        """Whether only this computer can reach it."""
        return self.host == "localhost" or (
            _is_numeric(self.host) and ipaddress.ip_address(self.host).is_loopback
        )

    def answers_to(self, host: str) -> bool:
        """Whether a request's Host header names this server.

        Another site can point a name of its own at this computer, so unknown names are refused.
        """
        name = re.sub(r":\d+$", "", host.lower()).strip("[]")
        own = ("localhost", urlsplit(self.local).hostname, urlsplit(self.url).hostname)
        if name in own:
            return True
        if not _is_numeric(name):
            return False
        return self.host in _EVERYWHERE or ipaddress.ip_address(name).is_loopback

    def is_own_origin(self, origin: str, host: str) -> bool:
        return origin.lower() in (f"http://{host.lower()}", self.url.removesuffix(self.prefix))


def public_url(text: str | None) -> str:
    """A checked public address, in the form that a browser would write."""
    if text is None:
        return ""
    if not (match := _PUBLIC.fullmatch(text.strip())):
        raise UserError(
            f"--public-url {text}: give the address that students will open, such as "
            "https://stats.example.edu or https://example.edu/hw1."
        )
    site, port = match[1].lower(), match[2] or ""
    return site + ("" if port == _DEFAULT_PORT[site.partition(":")[0]] else port) + match[3]


def listen(host: str, port: int, public: str = "") -> tuple[socket.socket, Address]:
    """Open the listening socket. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host:
        raise UserError("--host is empty. Give an address, such as 127.0.0.1 or 0.0.0.0.")
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UserError(
                f"port {port} is in use, perhaps by a statdrill that is still running. "
                "Stop that program, or choose another with --port."
            ) from None
        raise UserError(
            f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}. Give "
            "--host an address of this computer, and --port a number above 1023."
        ) from None
    return listener, Address(host.lower(), listener.getsockname()[1], public)


def _is_numeric(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
