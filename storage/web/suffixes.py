"""The Public Suffix List, from the copy that tldextract ships.

Importing tldextract and building its tree would add a seventh of a second to each crawl. A test compares the two.
"""

from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def suffix_labels(host: str) -> int:
    """How many of the host's last labels are its public suffix. Under an unlisted one, that is the last label."""
    listed, labels = rules(), [_unicode(label) for label in host.split(".")]
    for start in range(len(labels)):
        name = ".".join(labels[start:])
        if f"!{name}" in listed:
            return len(labels) - start - 1
        if name in listed or f"*.{name.partition('.')[2]}" in listed:
            return len(labels) - start
    return 1


@cache
def rules() -> frozenset[str]:
    """Private domains included. `*.` stands for any label, and `!` marks an exception."""
    spec = find_spec("tldextract")
    assert spec and spec.origin
    lines = Path(spec.origin).with_name(".tld_set_snapshot").read_text(encoding="utf-8").splitlines()
    return frozenset(line for line in lines if line and not line.startswith("//"))


def _unicode(label: str) -> str:
    if label.startswith("xn--"):
        with suppress(UnicodeError):
            return label[4:].encode().decode("punycode")
    return label
