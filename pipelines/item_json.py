"""Any Scrapy item as JSON that SQLite can query."""

import json
from typing import Any

from scrapy.utils.serialize import ScrapyJSONEncoder


class _Encoder(ScrapyJSONEncoder):
    def default(self, o: Any) -> Any:
        try:
            return super().default(o)
        except TypeError:
            return o.decode("utf-8", "replace") if isinstance(o, bytes) else str(o)


def item_json(item: object) -> str:
    """As in Scrapy's JSON feeds, except that NaN and infinity are null, and unknown types are text."""
    text = _Encoder(ensure_ascii=False).encode(item)
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    return text.encode("utf-8", "replace").decode()  # a lone surrogate would fail the whole batch
