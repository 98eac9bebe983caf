"""The workbench: the explorer, served live on a store, with controls to crawl and to review."""
