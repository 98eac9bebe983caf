"""How to add an optional dependency to an installed Sitescape."""

REQUIREMENTS = {
    "cluster": ["dask[distributed]>=2026.11,<2027.1"],
    "notebook": ["pandas>=2.2"],
    "parquet": ["pyarrow>=16"],
    "render": ["playwright>=1.55", "psutil>=6"],
}


def how_to_add(extra: str) -> str:
    """The command names the packages, so that it needs no clone and keeps the other extras."""
    packages = " ".join(f'"{requirement}"' for requirement in REQUIREMENTS[extra])
    return f"add the extra `{extra}` with `pipx inject sitescape {packages}`, or with pip"
