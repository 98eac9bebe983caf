"""Results in a notebook: as DataFrames, and the map inline."""
