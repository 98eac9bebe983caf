"""A focused web crawler and ETL framework that maps a market into one SQLite file."""
