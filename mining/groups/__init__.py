"""Groups of people, from the keywords that share pages with their names."""
