"""Text as terms and vectors. `words` needs neither NumPy nor SciPy."""
