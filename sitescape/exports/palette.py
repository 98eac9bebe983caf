"""The colours of clusters, the same in the explorer and in exported graphs."""

# Paul Tol's "muted" scheme, made for colour-blind readers. Past its end the explorer varies the marker's shape.
COLOURS = ("#332288", "#44aa99", "#cc6677", "#ddcc77", "#117733", "#88ccee", "#882255", "#999933", "#aa4499")
UNPLACED = "#9aa3ad"


def colour(number: int | None) -> str:
    return UNPLACED if number is None else COLOURS[number % len(COLOURS)]
