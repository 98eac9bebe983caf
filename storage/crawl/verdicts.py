"""What a response is: the site's own page, or something that was served in its place.

The parser decides once, and crawls, refreshes, aliases, relevance and mining all read that verdict.
"""

from typing import Final

PAGE: Final = "page"  # the site's own content, however short
BOT_CHECK: Final = "bot check"  # a challenge, a firewall's refusal, or status 401, 402, 403 or 451
PARKED: Final = "parked"  # for sale, expired, closed, or a host's placeholder
MAINTENANCE: Final = "maintenance"  # a notice of an outage, or a server's error page
NOT_FOUND: Final = "not found"  # status 404 or 410, or a page that says so with status 200
SCRIPT_SHELL: Final = "script shell"  # it has no content until its scripts have run
ERROR: Final = "error"  # any other error status
MOVED: Final = "moved"  # a stored page that now redirects permanently

ALL: Final = (PAGE, BOT_CHECK, PARKED, MAINTENANCE, NOT_FOUND, SCRIPT_SHELL, ERROR, MOVED)

BLANK = "the page is blank"  # a reason for PARKED
