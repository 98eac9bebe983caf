"""Stored pages as Markdown: CommonMark with GitHub's tables and strikethrough, and no HTML.

markdownify and html-to-markdown are not used, since they keep `javascript:` links and turn a link after "!" into
an image, and neither can be told which text is the main content.
"""
