"""What a focused crawl learns: the topic of its examples, and which links lead to it."""
