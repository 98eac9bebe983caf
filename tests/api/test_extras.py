import tomllib
from pathlib import Path

from storage.extras import REQUIREMENTS


def test_messages_about_extras_name_the_declared_packages():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    declared = project["optional-dependencies"]
    del declared["dev"]
    assert declared == REQUIREMENTS
