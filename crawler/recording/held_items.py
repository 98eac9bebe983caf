"""A finished item as JSON, so that it can be held in the store and written later, also by another run."""

import json
from dataclasses import asdict, fields

from pipelines.anchors import leads_of
from pipelines.items import Anchor, Content, PageItem
from pipelines.link_graph import addresses_of
from pipelines.spider_output import SpiderOutput, SpiderRequest
from storage.crawl.frontier import Entry
from storage.web.boundaries import Boundaries

_PLAIN = ("url", "status", "content_encoding", "fetched_at", "digest", "follow", "sitemaps")


def to_json(item: PageItem) -> str:
    """Everything but the payload."""
    content = {field.name: getattr(item.content, field.name) for field in fields(Content)}
    content["sketch"] = item.content.sketch.hex() if item.content.sketch else ""
    plain = {name: getattr(item, name) for name in _PLAIN}
    if item.output:
        plain["output"] = asdict(item.output)
    return json.dumps([plain, item.headers, item.entry, content], default=str)


def from_json(text: str, payload: bytes, boundaries: Boundaries) -> PageItem:
    plain, headers, entry, content = json.loads(text)
    content["anchors"] = list(map(Anchor._make, content["anchors"]))
    content["sketch"] = bytes.fromhex(content["sketch"]) or None
    if output := plain.get("output"):
        plain["output"] = SpiderOutput(**output | {"requests": list(map(SpiderRequest._make, output["requests"]))})
    item = PageItem(
        headers=[(name, value) for name, value in headers],
        payload=payload,
        entry=Entry(*entry) if entry else None,
        content=Content(**content),
        **plain,
    )
    item.leads, item.addresses = leads_of(item), addresses_of(item, boundaries)
    return item
