"""The pages' pipelines, apart from Scrapy's own, which take the items that the spider yields."""

from typing import Any

from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import Settings
from scrapy.utils.conf import build_component_list

from pipelines.stage import USERS_PAGE_STAGES

_OWN_PAGE_STAGES = "SITESCAPE_PAGE_STAGES_BASE"
_STORE = "pipelines.store.StorePipeline"  # a page is stored only after its callback


def separate_page_stages(settings: Settings, *, with_item_pipelines: bool) -> None:
    """`with_item_pipelines` is for a spider that yields no items: its ITEM_PIPELINES get the pages."""
    own = {path: order for path, order in settings.getdict("ITEM_PIPELINES_BASE").items() if path != _STORE}
    settings.setdict({_OWN_PAGE_STAGES: own, "ITEM_PIPELINES_BASE": {}}, "cmdline")
    users = settings.getdict("ITEM_PIPELINES")
    for_pages = users if with_item_pipelines else settings.getdict(USERS_PAGE_STAGES)
    for_items = {stage: order for stage, order in users.items() if stage not in for_pages}
    settings.setdict({USERS_PAGE_STAGES: for_pages, "ITEM_PIPELINES": for_items}, "cmdline")


class PageStages(ItemPipelineManager):
    @classmethod
    def _get_mwlist_from_settings(cls, settings: Settings) -> list[Any]:
        return build_component_list(settings.getdict(_OWN_PAGE_STAGES) | settings.getdict(USERS_PAGE_STAGES))
