"""The one classifier behind pages, profiles and stakeholders."""
