"""How much of each text is read when many texts share a number of characters."""

from typing import NamedTuple


class Budget(NamedTuple):
    total: int
    least: int
    most: int

    def each(self, count: int) -> int:
        """It changes in steps of up to a quarter, so that stored tokens stay valid when a few texts come or go."""
        dropped_bits = max(count.bit_length() - 3, 0)
        rounded = count >> dropped_bits << dropped_bits
        return max(self.least, min(self.most, self.total // max(rounded, 1)))
