"""Makes `ItemAdapter(item)["price"] = 1` work on a `PageItem`. Importing this module registers the adapter."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from itemadapter import ItemAdapter
from itemadapter.adapter import AdapterInterface

from pipelines.items import PageItem

_ATTRIBUTES = dict.fromkeys(field.name for field in fields(PageItem) if field.name not in ("packed", "dictionary"))


class PageItemAdapter(AdapterInterface):
    """A key is an attribute of the item, or else one of the user's fields."""

    item: PageItem

    @classmethod
    def is_item_class(cls, item_class: type) -> bool:
        return issubclass(item_class, PageItem)

    def __getitem__(self, name: str) -> Any:
        return getattr(self.item, name) if name in _ATTRIBUTES else self.item.content.fields[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if name in _ATTRIBUTES:
            setattr(self.item, name, value)
        else:
            self.item.content.fields[name] = value

    def __delitem__(self, name: str) -> None:
        del self.item.content.fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_ATTRIBUTES | self.item.content.fields)

    def __len__(self) -> int:
        return len(_ATTRIBUTES | self.item.content.fields)


ItemAdapter.ADAPTER_CLASSES.appendleft(PageItemAdapter)  # type: ignore[attr-defined]
