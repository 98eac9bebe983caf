"""The user's own fields."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    selector: str


def parse_field(spec: str) -> Field:
    name, _, selector = spec.partition("=")
    return Field(name, selector)
