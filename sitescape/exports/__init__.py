"""The store in the formats of other programs: sheets, graphs, vocabularies and web archives."""
