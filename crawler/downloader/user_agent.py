"""The name under which the crawler presents itself."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings


def user_agent() -> str:
    from importlib.metadata import PackageNotFoundError, version

    name = "Sitescape"
    with suppress(PackageNotFoundError):  # deployed as an egg
        name += f"/{version('sitescape')}"
    contact = " ".join(os.environ.get("SITESCAPE_CONTACT", "").encode("ascii", "ignore").decode().split())
    return f"{name} (focused crawler{f'; {contact}' if contact else ''})"


def chosen_user_agent(settings: "BaseSettings") -> str:
    """That of the setting USER_AGENT, if the user has set it."""
    return settings["USER_AGENT"] if "USER_AGENT" in settings.getlist("SITESCAPE_CHANGED") else user_agent()


def robots_token(settings: "BaseSettings") -> str:
    """The product token that the crawler goes by."""
    token = re.match(r"[a-z_-]*", (settings["ROBOTSTXT_USER_AGENT"] or chosen_user_agent(settings) or "").lower())
    return token[0] if token else ""
