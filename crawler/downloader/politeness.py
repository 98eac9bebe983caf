"""Per-domain politeness state. It is plain data, so that it can be sent to a worker with the domain's lease."""

from dataclasses import dataclass, field

from crawler.downloader.robots import RobotsRules
from storage.web.urls import origin_of

_SLOW_SECONDS = 3.0


@dataclass(slots=True)
class DomainPoliteness:
    """Times are Unix times."""

    delay: float
    concurrency: int
    crawl_delay: float = 0
    active: int = 0
    dispatched_at: float = 0  # when the frontier last dispatched one of its URLs
    sent_at: float = 0
    responded_at: float = 0
    seconds: float = 0  # the last response time, plus any back-off
    paused_until: float = 0
    pause_reason: str = ""
    least_delay: float | None = None  # the delay as given, once AutoThrottle varies it
    route: dict[str, str | None] = field(default_factory=dict, repr=False)  # the meta of its pages' chosen proxy
    robots: dict[str, RobotsRules] = field(default_factory=dict)  # by origin
    cookies: dict[str, dict[str, str]] = field(default_factory=dict)  # by origin; only those that redirects set

    @property
    def max_active(self) -> int:
        return 1 if self.crawl_delay else self.concurrency

    @property
    def busy(self) -> bool:
        return self.active >= self.max_active

    @property
    def send_at(self) -> float:
        """The earliest time for the next request. Crawl-delay is measured from the last response."""
        crawl_delay_end = max(self.sent_at, self.responded_at) + self.crawl_delay if self.crawl_delay else 0
        return max(self.sent_at + self.delay, crawl_delay_end, self.paused_until)

    @property
    def ready_at(self) -> float:
        """The earliest time to dispatch the next URL."""
        return max(self.send_at, self.dispatched_at + self.delay)

    @property
    def slow(self) -> bool:
        return max(self.crawl_delay, self.seconds) > max(_SLOW_SECONDS, 2 * self.delay)

    def forbids(self, url: str, now: float) -> bool:
        """Whether it is already known that no request will be sent for this URL."""
        rules = self.robots.get(origin_of(url))
        return (
            rules is not None
            and now < rules.expires
            and not rules.transient
            and (bool(rules.state) or not rules.allows(url))
        )

    def pause(self, until: float, reason: str) -> None:
        if until > self.paused_until:
            self.paused_until, self.pause_reason = until, reason

    def wait_reason(self, now: float) -> str:
        if self.paused_until > now:
            return f"{self.pause_reason}; it asks for {self.paused_until - now:,.0f} s more"
        if self.crawl_delay > self.seconds:
            return f"robots.txt asks for {self.crawl_delay:g} s between requests"
        return f"it takes {self.seconds:.0f} s to answer"
