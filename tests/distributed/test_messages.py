"""What the user is told when the cluster cannot do the crawl."""

import socket
import subprocess
import sys

import pytest

from tests.distributed.dask_cluster import DaskCluster, until
from tests.distributed.webs import plant

pytest.importorskip("distributed")


def refusal(project, web, *options, status=2):
    errors = project.crawl(plant(web, sites=1, pages=3), *options, status=status).stderr
    assert len(errors.splitlines()) == 1, errors
    return errors


def test_an_unreachable_scheduler(project, web):
    with socket.socket() as bound:  # ours, and not listening
        bound.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{bound.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in refusal(project, web, "--cluster", address)
    assert not web.requests


def test_an_address_of_another_kind(project, web):
    assert "the form is tcp://HOST:PORT" in refusal(project, web, "--cluster", web.address)


def test_without_dask_only_the_cluster_is_missed(project, web):
    code = "import sys; sys.modules['dask'] = sys.modules['distributed'] = None; from sitescape.cli import main; main()"
    command = [sys.executable, "-c", code, "crawl", *plant(web, sites=1, pages=1), "--delay", "0"]
    run = {"cwd": project.folder, "capture_output": True, "text": True}

    refused = subprocess.run([*command, "--cluster", "tcp://127.0.0.1:1"], **run)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1) and "the extra `cluster`" in refused.stderr
    assert not project.db.exists()
    assert subprocess.run(command, **run).returncode == 0


def test_a_worker_with_another_version(project, cluster, web):
    (metadata := project.folder / "sitescape-0.0.1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: sitescape\nVersion: 0.0.1\n")
    [worker] = cluster.joined(cluster.worker(PYTHONPATH=str(project.folder)))
    seeds = plant(web, sites=1, pages=200, delay=0.3)

    errors = project.crawl(seeds, "--cluster", cluster.address, status=2).stderr

    assert f"the worker {cluster.logged(worker, 'Start worker at:')}: it has Sitescape 0.0.1" in errors


def test_a_worker_without_sitescape(project, cluster, web):
    project.file("crawler.py", "raise ModuleNotFoundError(\"No module named 'crawler'\")")
    cluster.joined(cluster.worker(PYTHONPATH=str(project.folder)))
    seeds = plant(web, sites=1, pages=200, delay=0.3)
    assert "cannot run Sitescape" in project.crawl(seeds, "--cluster", cluster.address, status=2).stderr


def test_a_pipeline_that_cannot_open_on_the_workers(project, cluster, web):
    project.file("stage.py", "class S:\n def open_spider(self): open('here.txt')\n def process_item(self, item): ...")
    assert "here.txt" in refusal(project, web, "--cluster", cluster.address, "--pipeline", "stage.py:S", status=1)


def test_the_first_worker_is_waited_for_and_a_dead_scheduler_is_not(project, web):
    cluster = DaskCluster(project.folder)
    try:
        crawl = project.start("crawl", *plant(web, sites=1, pages=40), "--cluster", cluster.address)
        assert "no workers" in crawl.stderr.readline()
        cluster.worker()
        until(lambda: len(web.asked()) > 1)
    finally:
        cluster.close()
    errors = crawl.communicate(timeout=120)[1]
    assert crawl.returncode == 1 and "no longer answers" in errors and "Traceback" not in errors, errors
    assert project.column("select status from runs") == ["failed"]
    assert "http://s0.test/" in project.column("select url from pages")
