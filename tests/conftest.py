import gc
import os
import signal
import sqlite3
import sys
from contextlib import closing
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from tests.command import run_command, start_command
from tests.warm_parsers import reusing_parsers
from tests.web import Web

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ["SITESCAPE_MODELS"] = "off"  # for speed; see the `models` fixture

# The workers fill the cores already, and these libraries' idle threads spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

gc.set_threshold(50_000, 20, 20)  # a full collection walks every library that any test has imported

COMMAND = [sys.executable, "-P", "-m", "sitescape"]


class Project:
    """A scratch folder in which the real command runs."""

    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "sitescape.db"

    def run(self, *arguments, status=0):
        result = run_command(list(map(str, arguments)), self.folder)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    def start(self, *arguments):
        return start_command([*COMMAND, *map(str, arguments)], self.folder)

    def crawl(self, seeds, *options, status=0):
        """Crawl from these URLs, without the polite delay."""
        return self.run("crawl", self.file("seeds.txt", "\n".join(seeds)), "--delay", 0, *options, status=status)

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def rows(self, query, *parameters):
        with closing(sqlite3.connect(self.db, timeout=30)) as db:
            return db.execute(query, parameters).fetchall()

    def column(self, query, *parameters):
        return [row[0] for row in self.rows(query, *parameters)]


def pytest_configure(config):
    """Make a folder for what all workers share. They inherit the variable."""
    if not hasattr(config, "workerinput"):
        shared = TemporaryDirectory()
        config.add_cleanup(shared.cleanup)
        os.environ["TESTS_SHARED_FOLDER"] = shared.name


@pytest.fixture(scope="session", autouse=True)
def _warm_parsers():
    with reusing_parsers():
        yield


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    """Loading a user's file adds its folder, where a later test would find modules of the same name."""
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def models(monkeypatch):
    """The real sentence encoders, which are downloaded at first need. Name this fixture before `web`."""
    from mining.text.encoder.installation import install
    from mining.text.encoder.models import MODELS, models_folder

    monkeypatch.delenv("SITESCAPE_MODELS")
    for model in MODELS.values():
        install(model, models_folder())


@pytest.fixture
def web(monkeypatch):
    """An empty web, which every crawl of the test reaches as its proxy."""
    web = Web()
    for name, value in {"http_proxy": web.address, "https_proxy": web.address, "no_proxy": ""}.items():
        monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv(name, value)
    yield web
    web.close()
