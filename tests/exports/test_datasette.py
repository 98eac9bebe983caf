import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from datasette.app import Datasette

import sitescape
from tests.demo.made import changed_demo


def test_datasette_lists_the_views_and_searches_pages(tmp_path):
    db = changed_demo(tmp_path, "create table notes (text)").rename(tmp_path / "my market.v2.db")
    sitescape.export("datasette", tmp_path / "metadata.json", db)

    async def browse():
        datasette = Datasette([db], metadata=json.loads((tmp_path / "metadata.json").read_text()))
        await datasette.invoke_startup()
        client, path = datasette.client, datasette.urls.database(db.stem)
        listing = (await client.get(f"{path}.json")).json()
        assert [table["name"] for table in listing["tables"] if not table["hidden"]] == ["notes"]
        for view in ("companies", "clusters", "stakeholders"):
            assert (await client.get(f"{path}/{view}.json")).json()["rows"]
        assert 'name="_search"' in (await client.get(f"{path}/pages")).text
        return (await client.get(f"{path}/pages.json?_search=solar&_shape=array&_size=max")).json()

    with ThreadPoolExecutor() as thread:  # Playwright may be running a loop in this one
        found = {row["url"] for row in thread.submit(asyncio.run, browse()).result()}
    assert found and found == {hit["url"] for hit in sitescape.find("solar", db, 1000)}
