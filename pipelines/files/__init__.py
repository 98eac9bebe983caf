"""Readers of the files that users bring: tables, backlink exports, domain graphs, ontologies and web archives."""
