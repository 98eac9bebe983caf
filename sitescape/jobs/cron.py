"""When a cron expression next comes round."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from storage.errors import UserError

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def next_time(cron: str, timezone: str | None, after: float) -> float:
    """The first match later than `after`, both in Unix time. Without a zone, the machine's own holds.

    A job at set hours follows the wall clock: a time that occurs twice counts once, and one that the clock
    jumps over is made up for after the jump. A job for every hour follows the time that really passes.
    """
    zone = ZoneInfo(timezone) if timezone else None
    clock = datetime.fromtimestamp(after, zone)
    matches = _parse(cron, clock.replace(tzinfo=None))
    if len(matches.hours) == 24:
        matches = _parse(cron, clock if zone else clock.astimezone())
    for match in matches:
        if (moment := (match if match.tzinfo else match.replace(tzinfo=zone, fold=0)).timestamp()) > after:
            return moment
    raise UserError(f"the cron expression {cron!r} never comes round")


def in_words(cron: str) -> str:
    return _parse(cron, datetime.now()).explain()


def zone_named(name: str) -> str:
    """The zone's name as the time zone database spells it."""
    for zone in available_timezones():
        if zone.lower() == name.strip().lower():
            return zone
    raise UserError(f"there is no time zone {name!r}; names look like Europe/Berlin, America/New_York or UTC")


def _parse(cron: str, start: datetime) -> CronSim:
    try:
        return CronSim(_NICKNAMES.get(cron.strip().lower(), cron), start)
    except CronSimError as error:
        example = "quote five fields, such as '0 6 * * mon' for Mondays at 06:00"
        raise UserError(f"{cron!r} is not a cron expression ({str(error).lower()}); {example}") from None
