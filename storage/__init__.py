"""The SQLite store: schema, migrations, views and all SQL."""
