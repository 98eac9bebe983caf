"""A parser process: reads jobs (a pickle, then the payload) from standard input, and writes each result in order."""

import pickle

from pipelines.extraction.body import extract
from pipelines.extraction.job import LENGTH_BYTES, Job, Result
from pipelines.items import Content, first_header
from storage import processes
from storage.content_encoding import CUT_OFF, Undecodable, decode_checked
from storage.limits import PARSER_BYTES
from storage.system import system


def parse(job: Job) -> Result:
    try:
        body, truncated = decode_checked(job.payload, job.content_encoding, job.limit)
    except Undecodable as error:
        return job.result(Content(error=str(error)), b"")
    content_type, language = first_header(job.headers, "content-type"), first_header(job.headers, "content-language")
    try:
        content = extract(job.url, body, content_type, job.fields, language or None)
    except Exception as error:  # any parser error must fail this page only
        content = Content(error=f"the parser failed: {error!r}"[:300])
    if truncated:
        content.truncated, content.error = True, CUT_OFF
    return job.result(content, body)


def serve() -> None:
    system.limit_memory(PARSER_BYTES)
    system.lower_priority()  # the event loop and the writer come first, since there is only one of each
    extract("http://example.com/", b"<p>Loads the word lists while there is no page yet", "text/html")
    jobs, results = processes.connect_to_parent()
    while True:
        try:
            url, size, *rest = pickle.load(jobs)
        except (EOFError, pickle.UnpicklingError):
            return
        packed, body = parse(Job._make([url, jobs.read(size), *rest]))
        result = pickle.dumps((*packed, body), pickle.HIGHEST_PROTOCOL)
        results.write(len(result).to_bytes(LENGTH_BYTES) + result)
        results.flush()
