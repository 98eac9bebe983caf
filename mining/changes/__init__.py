"""Telling a change in a page's text from noise."""
