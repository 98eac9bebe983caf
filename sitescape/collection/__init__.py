"""Filling the store and steering that: crawling, extracting, searching, backlinks, review and explanations."""
