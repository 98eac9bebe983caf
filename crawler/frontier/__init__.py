"""What to fetch next, and the bookkeeping of what came back."""
