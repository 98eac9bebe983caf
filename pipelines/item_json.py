"""Any Scrapy item as JSON that SQLite can query."""

import json
from typing import Any

from itemadapter import ItemAdapter, is_item
from scrapy.utils.serialize import ScrapyJSONEncoder


class _Encoder(ScrapyJSONEncoder):
    def default(self, o: Any) -> Any:
        try:
            return super().default(o)
        except TypeError:
            return o.decode("utf-8", "replace") if isinstance(o, bytes) else str(o)


def item_json(item: object) -> str:
    """As in Scrapy's JSON feeds, except that NaN and infinity are null, and unknown types and keys are text."""
    encode = _Encoder(ensure_ascii=False).encode
    try:
        text = encode(item)
    except TypeError:
        text = encode(_with_text_keys(item))
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    return text.encode("utf-8", "replace").decode()  # a lone surrogate would fail the whole batch


def _with_text_keys(value: Any) -> Any:
    if is_item(value):
        return {str(key): _with_text_keys(one) for key, one in ItemAdapter(value).items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list | tuple) else value
