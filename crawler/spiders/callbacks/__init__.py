"""Runs the code of a user's `FocusedSpider` subclass, and turns what it yields into data for the store."""
