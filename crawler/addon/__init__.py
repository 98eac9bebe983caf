"""The Scrapy add-on: stores the responses and items of a project that does its own crawling."""
