"""Each mining feature, composed: read the store, call the algorithms, write the result."""
