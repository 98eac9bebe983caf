"""scrapyd-deploy builds its egg by running this file. pyproject.toml says what goes in."""

from setuptools import setup

setup()
