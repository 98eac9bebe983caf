"""The explorer: what a store holds, as one HTML file that works offline."""
