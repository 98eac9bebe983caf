"""Tells tables of data from tables that lay out a page, and writes the former as GitHub's Markdown tables."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from pipelines.extraction.markers import plain_text

_MAX_CELL_LENGTH = 600  # characters: without headers, a longer cell is a column of the page
_MAX_PADDING = 20  # positions in the grid for each cell, so that spans cannot multiply the size of a page

Grid = list[list[LexborNode | None]]


def data_grid(table: LexborNode) -> Grid | None:
    """The cells by row and column, with None under a span. None for a table that is only layout."""
    if table.attributes.get("role") in ("presentation", "none"):
        return None
    sections = sorted(table.iter(), key=lambda section: (section.tag != "thead", section.tag == "tfoot"))
    rows = [_cells(row) for section in sections for row in section.iter() if row.tag == "tr"]
    cells = [cell for row in rows for cell in row]
    if len(rows) < 2 or max(map(len, rows)) < 2 or any(cell.css_first("table, pre, h1") for cell in cells):
        return None
    has_headers = any(cell.tag == "th" for cell in cells)
    if not has_headers and any(len(plain_text(cell)) > _MAX_CELL_LENGTH for cell in cells):
        return None
    return _placed(rows, _MAX_PADDING * len(cells))


def table_of(grid: Grid, text_of: Callable[[LexborNode], str]) -> str:
    """Markdown requires a header, so a table without one gets an empty one. Empty rows are left out."""
    rows = [[text_of(cell).replace("|", "\\|") if cell else "" for cell in row] for row in grid]
    header = rows.pop(0) if _has_header(grid) else [""] * len(grid[0])
    rows = [row for row in rows if any(row)]
    if not rows and not any(header):
        return ""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _placed(rows: list[list[LexborNode]], max_positions: int) -> Grid | None:
    positions: dict[tuple[int, int], LexborNode | None] = {}
    width = 0
    for y, row in enumerate(rows):
        x = 0
        for cell in row:
            while (y, x) in positions:
                x += 1
            right, bottom = x + _span(cell, "colspan"), min(y + _span(cell, "rowspan"), len(rows))
            width = max(width, right if cell is not row[-1] else x + 1)  # colspan=100 often means "to the end"
            if width * len(rows) > max_positions or len(positions) + (right - x) * (bottom - y) > 10 * max_positions:
                return None
            positions.update(((b, a), None) for b in range(y, bottom) for a in range(x, right))
            positions[y, x], x = cell, right
    return [[positions.get((y, x)) for x in range(width)] for y in range(len(rows))]


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()[:4]
    return max(int(value), 1) if value.isdecimal() else 1


def _has_header(grid: Grid) -> bool:
    """Whether the first row labels the columns. In a table of names and values, every row starts with a `th`."""
    first = [cell for cell in grid[0] if cell]
    if first and (row := first[0].parent) and row.parent and row.parent.tag == "thead":
        return True
    filled = [cell for cell in first if plain_text(cell)]
    return bool(filled) and all(cell.tag == "th" or cell.css_first("b, strong") for cell in filled)
