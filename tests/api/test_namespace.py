"""The names that `sitescape` exports, and the import paths that the manual promises."""

import ast
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest
from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

import sitescape
from tests.api.functions import FUNCTIONS

RELEASED_FUNCTIONS = "crawl export extract find import_profiles import_warc map query report similar status"
RELEASED_PATHS = [
    *(f"sitescape.{name}" for name in RELEASED_FUNCTIONS.split()),
    "sitescape.SitescapeError",
    "sitescape.UserError",
    "crawler.sources.Hit",
    "crawler.sources.Rate",
    "crawler.sources.Source",
    "pipelines.items.PageItem",
    "pipelines.text.TextPipeline",
    "pipelines.anchors.AnchorPipeline",
    "pipelines.link_graph.LinkGraphPipeline",
    "pipelines.store.StorePipeline",
]


def test_the_lazy_table_agrees_with_all_and_with_the_imports_for_type_checkers():
    module = ast.parse(Path(sitescape.__file__).read_text())
    (block,) = (node for node in module.body if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    imported = {name.asname or name.name: f"{line.module}:{name.name}" for line in block.body for name in line.names}
    assert imported == sitescape._FUNCTIONS
    assert sorted(imported) == sorted([*FUNCTIONS, "Addon", "FocusedSpider"])
    assert dir(sitescape) == sorted(sitescape.__all__)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(sitescape, "crawls")


def test_help_and_queries_load_no_heavy_library():
    program = """
import sys, sitescape, sitescape.cli
sitescape.cli.sitescape(["--help"], standalone_mode=False)
sitescape.sql, sitescape.query, sitescape.find, sitescape.status
sys.exit(", ".join(sys.modules.keys() & {"scrapy", "numpy", "sklearn", "rich"}) or None)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("path", RELEASED_PATHS)
def test_a_released_import_path_works(path):
    assert callable(resolve_name(path))


def test_the_settings_module_finds_the_released_spiders():
    settings = Settings()
    settings.setmodule("crawler.settings")
    assert {"focused", "metasearch", "backlinks"} <= set(SpiderLoader.from_settings(settings).list())
