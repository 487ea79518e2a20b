"""The one way to the network: from a host or a mirror, within a deadline and a limit on size."""

import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import NamedTuple

import requests

from sportsreg_core.errors import DataError

TIMEOUT = (5, 30)  # seconds to connect, and of silence after that
DEADLINE = 60.0  # seconds for a whole reply
MOST_BYTES = 50_000_000
_NO_SUCH_FILE = (404, 300)  # football-data.co.uk answers 300, with a page of similar names
_PAUSES = {503: (0.5, 1.5), 429: (2.0,)}  # seconds before asking again, by a busy server's answer


class NotPublished(DataError):
    """The host answered that there is no such file."""


class Unreachable(DataError):
    """The host gave no whole answer."""


class Reply(NamedTuple):
    """A host's answer, read to its end."""

    status_code: int
    headers: Mapping[str, str]
    content: bytes


def get(session: requests.Session, url: str, name: str) -> bytes:
    """The file at an address. Errors call it by `name`."""
    reply = ask(session, url, name)
    if reply.status_code >= requests.codes.multiple_choices:
        kind = NotPublished if reply.status_code in _NO_SUCH_FILE else DataError
        raise kind(f"The server answered {reply.status_code} for {name}.")
    return reply.content


def ask(session: requests.Session, url: str, name: str, query: Mapping[str, str] | None = None) -> Reply:
    """The reply of a host, or of SPORTSREG_MIRROR. Raises Unreachable if it is cut, too slow or too large.

    A query may hold a key, so it follows no redirect, and no error shows the address.
    """
    if mirror := os.environ.get("SPORTSREG_MIRROR"):
        url = f"{mirror.rstrip('/')}/{url.removeprefix('https://')}"
    reply = _ask_once(session, url, name, query)
    for pause in _PAUSES.get(reply.status_code, ()):
        if reply.status_code in _PAUSES:
            time.sleep(pause)
            reply = _ask_once(session, url, name, query)
    return reply


def _ask_once(session: requests.Session, url: str, name: str, query: Mapping[str, str] | None) -> Reply:
    deadline, reply = time.monotonic() + DEADLINE, Future[Reply]()

    def read() -> None:
        try:
            with session.get(
                url, params=query, timeout=TIMEOUT, allow_redirects=not query, stream=True
            ) as response:
                body = bytearray()
                for chunk in response.iter_content(8192):
                    body += chunk
                    if time.monotonic() > deadline:
                        return
                    if len(body) > MOST_BYTES:
                        reply.set_exception(Unreachable(f"The server sent far too much for {name}."))
                        return
                reply.set_result(Reply(response.status_code, response.headers, bytes(body)))
        except (OSError, ValueError):
            reply.set_exception(Unreachable(f"The connection for {name} could not be made, or was cut."))

    # A socket's timeout starts again with every byte, so only another thread can keep a deadline.
    threading.Thread(target=read, daemon=True).start()
    try:
        return reply.result(DEADLINE)
    except TimeoutError:
        raise Unreachable(f"The server took over {DEADLINE:g} seconds to send {name}.") from None
