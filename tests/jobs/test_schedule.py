import json
import sqlite3
import threading
import time
from contextlib import closing

import pytest

import sitescape
from sitescape.jobs import process
from sitescape.jobs.lock import has_runner
from sitescape.jobs.runner import run_jobs
from sitescape.jobs.timetable import add_job, list_jobs, remove_job
from storage import store
from storage.errors import UserError
from tests.command import WINDOWS, stop_command
from tests.web import Reply, link, page

YEARLY = "0 0 1 1 *"
CRAWL = ["crawl", "http://a.test/", "--delay", "0", "--strategy", "breadth-first"]


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project.folder)


@pytest.fixture
def unblock(web):
    """A site whose second page does not respond until the returned event is set."""
    unblock = threading.Event()
    web.pages["http://a.test/"] = page("A", link("/slow"))
    web.pages["http://a.test/slow"] = lambda request: unblock.wait(60) and page("Slow", "<p>At last.</p>")
    yield unblock
    unblock.set()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_blocked_runner(project, web, how="run"):
    add_job("weekly", YEARLY, CRAWL)
    runner = project.start("schedule", how)
    wait_for(lambda: web.asked("http://a.test/slow"))
    return runner


def terminate(server):
    if WINDOWS:  # where `terminate` kills
        stop_command(server, "SIGINT")
    else:
        server.terminate()


def change(project, statement):
    with closing(sqlite3.connect(project.db)) as db, db:
        db.execute(statement)


def test_add_names_the_command_that_runs_the_job(project):
    said = project.run("schedule", "add", "digest", "@weekly", "--db", "watch.db", "--", "changes").stderr
    assert '`sitescape schedule run --db "watch.db"`' in said


def test_add_list_and_remove(project):
    project.run("schedule", "add", "w", "0 6 * * mon", "--timezone", "asia/tokyo", "--", "sitescape", "sql", "select 1")
    (job,) = json.loads(project.run("schedule", "list", "--format", "json").stdout)
    assert (job["name"], job["timezone"], job["command"]) == ("w", "Asia/Tokyo", "sql 'select 1'")
    assert job["next_run"].endswith("+09:00")
    project.run("schedule", "remove", "w")
    assert list_jobs() == []
    with pytest.raises(UserError, match="no job 'w'"):
        remove_job("w")


@pytest.mark.parametrize(
    ("name", "arguments", "options", "message"),
    [
        ("w", [], {}, "name the command"),
        ("w", ["rm", "x"], {}, "no command 'rm'"),
        ("w", ["crawl", "--refesh"], {}, "--refesh"),
        ("w", ["crawl", "--help"], {}, "--help"),
        ("w", ["sql"], {}, "Missing argument"),
        ("w", ["import", "profiles"], {}, "Missing argument"),
        ("w", ["schedule", "run"], {}, "cannot itself"),
        ("w", ["changes"], {"timezone": "Mars/Olympus"}, "no time zone"),
        ("a\nb", ["changes"], {}, "one line"),
    ],
)
def test_an_invalid_job_is_rejected_when_added(project, name, arguments, options, message):
    with pytest.raises(UserError, match=message):
        add_job(name, YEARLY, arguments, **options)
    assert not project.db.exists()


def test_a_duplicate_name_requires_replace():
    add_job("first", YEARLY, ["changes"])
    add_job("second", YEARLY, ["changes"])
    with pytest.raises(UserError, match="already"):
        add_job("first", "@daily", ["changes"])
    add_job("first", "@daily", ["changes"], replace=True)
    assert [(job.name, job.cron) for job in list_jobs()] == [("first", "@daily"), ("second", YEARLY)]


def test_jobs_run_in_order_in_their_folder_with_one_row_each(project, web, tmp_path_factory, monkeypatch):
    web.pages["http://a.test/"] = page("A", "<p>Hello.</p>")
    project.file("seeds.txt", "http://a.test/")
    add_job("weekly", YEARLY, ["crawl", "seeds.txt", *CRAWL[2:]], "my.db")
    add_job("count", YEARLY, ["sql", "select count(*) || ' $(touch x); `id`' as n from pages"], "my.db")
    project.db, project.folder = project.folder / "my.db", tmp_path_factory.mktemp("elsewhere")
    result = project.run("schedule", "run", "--db", project.db)
    assert result.stdout.endswith("1 $(touch x); `id`\n")
    assert "pages from" not in result.stdout + result.stderr
    crawl, count = project.rows("select job, command, status, log from runs")
    assert crawl[:3] == ("weekly", "crawl", "done") and "1 page from 1 site" in crawl[3]
    assert count == ("count", "sql", "done", result.stdout)
    assert run_jobs(project.db) == []


def test_a_failed_job_is_reported_and_waits_for_its_next_time(project):
    add_job("broken", YEARLY, ["crawl", "missing.txt"])
    add_job("after", YEARLY, ["sql", "select 1"])
    assert "Job broken: failed" in project.run("schedule", "run", status=1).stderr
    broken, after = project.rows("select status, stop_reason, log from runs")
    assert broken[0] == "failed" and "missing.txt" in broken[1] and "missing.txt" in broken[2]
    assert after[0] == "done"
    assert run_jobs() == []


def test_a_job_whose_folder_is_gone_fails(project):
    add_job("lost", YEARLY, ["changes"])
    change(project, "update job set folder = folder || '/gone'")
    (run,) = run_jobs()
    assert run.status == "failed" and "gone" in run.reason


def test_missed_runs_collapse_into_one(project):
    add_job("daily", "@daily", ["changes"])
    change(project, "update job set due_at = due_at - 30 * 86400")
    assert len(run_jobs()) == 1
    assert time.time() < project.column("select due_at from job")[0] < time.time() + 25 * 3600


def test_a_job_waits_while_the_user_writes_to_the_store(project):
    add_job("daily", YEARLY, ["changes"])
    with store.writing(project.db):
        assert run_jobs() == []
    assert [run.status for run in run_jobs()] == ["done"]


def test_a_long_output_is_passed_on_whole_and_its_log_keeps_the_start_and_end(project, monkeypatch):
    monkeypatch.setattr(process, "MAX_LOG_CHARACTERS", 100)
    add_job("long", YEARLY, ["sql", "select printf('%.999c', 'x') || 'end' as start", "--format", "csv"])
    assert run_jobs()[0].output == f"start\n{'x' * 999}end\n"
    (log,) = project.column("select log from runs")
    assert log.startswith("start") and log.endswith("end\n") and "characters left out" in log and len(log) < 150


def test_runners_that_start_together_run_a_job_once(project):
    add_job("once", YEARLY, ["sql", "select 1"])
    runners = [project.start("schedule", "run") for _ in range(4)]
    assert [runner.wait() for runner in runners] == [0] * 4
    assert project.column("select status from runs") == ["done"]


def test_a_job_whose_runner_died_is_resumed(project, web, unblock):
    runner = start_blocked_runner(project, web)
    assert list_jobs()[0].last_status == "running"
    stop_command(runner, "SIGKILL")
    runner.wait()
    wait_for(lambda: not has_runner(project.db))
    assert list_jobs()[0].last_status == "interrupted"
    unblock.set()
    project.run("schedule", "run")
    assert project.rows("select job, status from runs") == [("weekly", "interrupted"), ("weekly", "done")]
    assert len(project.rows("select * from pages")) == 2
    assert len([request for request in web.asked() if request.url == "http://a.test/"]) == 1


def test_a_job_that_outlives_its_runner_is_not_started_again(project, web, unblock):
    runner = start_blocked_runner(project, web)
    runner.kill()
    runner.wait()
    assert project.run("schedule", "run").stderr == ""
    unblock.set()
    wait_for(lambda: not has_runner(project.db))
    assert run_jobs() == []
    ((status, log),) = project.rows("select status, log from runs where job = 'weekly'")
    assert status == "done" and "2 pages" in log
    assert [file.suffix for file in project.folder.glob("*.jobs.*")] == [".lock"]


def test_the_first_refresh_and_digest_print_nothing(project, web):
    web.pages["http://a.test/"] = page("A", "<p>Hello.</p>")
    add_job("refresh", YEARLY, [*CRAWL, "--refresh"])
    add_job("digest", YEARLY, ["changes"])
    result = project.run("schedule", "run")
    assert result.stdout == result.stderr == ""
    assert project.column("select status from runs") == ["done", "done"]


@pytest.mark.parametrize("cut", ["in the crawl", "after the crawl"])
def test_a_resumed_run_refreshes_once_and_keeps_its_changes(project, web, unblock, cut):
    held, web.pages["http://a.test/slow"] = web.pages["http://a.test/slow"], page("Slow", "<p>At last.</p>")
    web.pages["http://a.test/"] = page("A", f"<p>Tea costs 3 €.</p>{link('/slow')}")
    sitescape.crawl(["http://a.test/"], delay=0, strategy="breadth-first")
    web.pages["http://a.test/"] = web.pages["http://a.test/"].replace("3 €", "4 €")
    web.pages["http://a.test/slow"] = held
    web.requests.clear()
    add_job("weekly", YEARLY, ["run", *CRAWL[1:], "--refresh"])
    runner = project.start("schedule", "run")
    wait_for(lambda: project.rows("select 1 from pages where text like '%4 €%'") and web.asked("http://a.test/slow"))
    if cut == "after the crawl":  # the runner dies and its child goes on, which leaves the job due
        runner.kill()
        unblock.set()
    else:
        stop_command(runner, "SIGKILL")
    runner.wait()
    wait_for(lambda: not has_runner(project.db))
    unblock.set()
    (project.folder / "report.html").unlink(missing_ok=True)
    assert [run.status for run in run_jobs()] == ["done"]
    assert project.rows("select url, kind from changes") == [("http://a.test/", "changed")]
    assert len(project.rows("select * from refresh")) == 1
    assert [request.url for request in web.asked()].count("http://a.test/") == 1
    assert (project.folder / "report.html").exists()


def test_stopping_the_server_stops_its_job_and_leaves_it_due(project, web, unblock):
    server = start_blocked_runner(project, web, "serve")
    terminate(server)
    assert server.wait() == 0
    assert not has_runner(project.db)
    assert project.column("select status from runs") == ["interrupted"]
    assert project.column("select due_at from job")[0] < time.time()


def test_the_server_runs_a_job_again_and_picks_up_new_ones(project):
    add_job("often", "* * * * * *", ["sql", "select 1"])
    server = project.start("schedule", "serve")
    try:
        wait_for(lambda: len(project.rows("select * from runs where job = 'often'")) >= 2)
        add_job("late", YEARLY, ["sql", "select 2"])
        wait_for(lambda: project.rows("select * from runs where job = 'late' and status = 'done'"))
    finally:
        terminate(server)
    assert server.wait() == 0


def test_a_job_fails_after_being_killed_three_times(project):
    stage = "import os\nos.kill(os.getpid(), 9)\n"
    add_job("hungry", YEARLY, ["crawl", "http://127.0.0.1:1/", "--pipeline", f"{project.file('stage.py', stage)}:X"])
    assert [run.status for _ in range(4) for run in run_jobs()] == ["interrupted", "interrupted", "failed"]


def test_no_key_or_password_reaches_a_log_the_store_or_the_report(project, web, monkeypatch):
    """The services here quote the address and the key back in an error."""
    web.pages["http://a.test/"] = page("A", "<p>Hello.</p>")
    web.fallback = lambda request: Reply(
        json.dumps({"error": f"{request.url} {request.headers.get('Authorization')}"}), 400
    )
    monkeypatch.setenv("http_proxy", web.address.replace("//", "//me:s3cr3t-proxy@"))
    monkeypatch.setenv("SITESCAPE_SEARXNG_URL", "http://me:s3cr3t-login@searxng.test")
    for name in ("mojeek", "tavily", "dataforseo"):
        monkeypatch.setenv(f"SITESCAPE_{name.upper()}_URL", f"http://{name}.test")
        monkeypatch.setenv(f"SITESCAPE_{name.upper()}_KEY", f"s3cr3t-{name}")
    add_job("search", YEARLY, ["search", "tea", "--source", "searxng,mojeek,tavily"])
    add_job("backlinks", YEARLY, ["backlinks", "a.test", "--source", "dataforseo"])
    add_job("run", YEARLY, ["run", *CRAWL[1:]])
    result = project.run("schedule", "run", "--verbose", status=1)
    assert result.stderr.count("[key]") >= 4 and (project.folder / "report.html").exists()
    assert "s3cr3t" not in result.stdout + result.stderr
    assert [file.name for file in project.folder.iterdir() if b"s3cr3t" in file.read_bytes()] == []
