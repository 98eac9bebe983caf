import pytest

import sitescape


@pytest.fixture
def crawl(project, web):
    """Crawl the test's web in this process, breadth-first and without the polite delay unless told otherwise."""

    def crawl(*seeds, **options):
        return sitescape.crawl(list(seeds), project.db, **{"delay": 0, "strategy": "breadth-first"} | options)

    return crawl


@pytest.fixture
def stored(project):
    return lambda: sorted(project.column("select url from pages where status = 200"))
