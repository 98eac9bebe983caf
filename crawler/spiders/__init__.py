"""The spiders: `focused`, `metasearch` and `backlinks`."""
