"""Strings as the store wants them: single spaces, one block a line, no NUL and no lone surrogate."""


def squeeze(text: str) -> str:
    return " ".join(text.split())


def storable(text: str) -> str:
    """For text that did not come through the HTML parser, which lets neither NUL nor surrogates through."""
    return text.replace("\0", "").encode(errors="replace").decode()


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(squeeze, storable(text).splitlines())))
