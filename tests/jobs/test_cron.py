import time
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitescape.jobs.cron import canonical_timezone, next_time
from storage.errors import UserError
from tests.command import posix_only

BERLIN = "Europe/Berlin"  # in 2027 its clocks go forward on 28 March and back on 31 October


def at(text):
    return datetime.fromisoformat(text).timestamp()


def times(cron, zone, start, count):
    found = [at(start)]
    for _ in range(count):
        found.append(next_time(cron, zone, found[-1] + 1))
    return found[1:]


def test_a_time_skipped_by_daylight_saving_runs_after_the_change():
    expected = ["2027-03-27T02:30+01:00", "2027-03-28T03:30+02:00", "2027-03-29T02:30+02:00"]
    assert times("30 2 * * *", BERLIN, "2027-03-27T00:00+01:00", 3) == list(map(at, expected))


def test_a_time_that_occurs_twice_counts_once():
    expected = ["2027-10-31T02:30+02:00", "2027-11-01T02:30+01:00"]
    assert times("30 2 * * *", BERLIN, "2027-10-31T00:00+02:00", 2) == list(map(at, expected))


def test_a_run_that_ends_in_the_repeated_hour_is_not_doubled():
    assert next_time("30 2 * * *", BERLIN, at("2027-10-31T02:10+01:00")) == at("2027-11-01T02:30+01:00")


@pytest.mark.parametrize("start", ["2027-03-28T00:00+01:00", "2027-10-31T00:00+02:00"])
def test_an_hourly_job_keeps_its_interval_across_daylight_saving(start):
    assert {b - a for a, b in pairwise(times("15 * * * *", BERLIN, start, 6))} == {3600}


@posix_only
def test_the_default_time_zone_is_local(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", BERLIN)
        time.tzset()
        found = [times("30 2 * * *", None, start, 2) for start in ("2027-03-28T00:00Z", "2027-10-30T22:00Z")]
    time.tzset()
    assert found[0] == [at("2027-03-28T03:30+02:00"), at("2027-03-29T02:30+02:00")]
    assert found[1] == [at("2027-10-31T02:30+02:00"), at("2027-11-01T02:30+01:00")]


@given(
    st.sampled_from([BERLIN, "America/New_York", "Australia/Lord_Howe", "UTC"]),
    st.sampled_from(["2027-03-10", "2027-03-25", "2027-04-01", "2027-09-29", "2027-10-28", "2027-11-03"]),
    st.integers(0, 4),
    st.integers(0, 59),
)
def test_a_daily_job_runs_once_on_each_day(zone, day, hour, minute):
    found = times(f"{minute} {hour} * * *", zone, f"{day}T00:00Z", 8)
    days = [datetime.fromtimestamp(moment, ZoneInfo(zone)).toordinal() for moment in found]
    assert days == list(range(days[0], days[0] + 8))


def test_aliases_and_zone_names_are_case_insensitive():
    assert next_time("@Daily", canonical_timezone("asia/tokyo"), at("2027-01-01T12:00Z")) == at(
        "2027-01-02T00:00+09:00"
    )


@pytest.mark.parametrize("cron", ["", "weekly", "61 * * * *", "0 6 * *", "0 0 30 2 *"])
def test_a_bad_expression_is_refused(cron):
    with pytest.raises(UserError, match="cron expression"):
        next_time(cron, None, 0)
