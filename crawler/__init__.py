"""Scrapy: settings, spiders, sources, the frontier, politeness and relevance."""
