"""What a parser process is given, and what it answers."""

import pickle
from collections.abc import Sequence
from typing import NamedTuple

from pipelines.extraction.fields import Field
from pipelines.extraction.response import read_response
from pipelines.items import Content, Packed
from storage.crawl.bodies import compress

LENGTH_BYTES = 4  # each result is preceded by its length

Result = tuple[Packed, bytes]  # the content, and the body compressed for the store


class Job(NamedTuple):
    url: str
    payload: bytes
    content_encoding: str
    status: int
    headers: Sequence[tuple[str, str]]
    fields: tuple[Field, ...]
    limit: int
    error: str | None = None  # these two are the download's
    truncated: bool = False

    def result(self, content: Content, body: bytes) -> Result:
        content.error = self.error or content.error
        content.truncated |= self.truncated
        read_response(content, self.status, self.headers)
        return Packed(pickle.dumps(content, pickle.HIGHEST_PROTOCOL), content.verdict), compress(body, content.text)
