"""Scrapy's stock settings: which act, which are refused, and the components that they switch on."""
