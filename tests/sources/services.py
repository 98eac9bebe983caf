"""Mocks of the services, written from their documentation and source. Each pages through a list of names.

A mock returns its items for any query, except that it reads a query as its service does where that can go wrong.
"""

import gzip
import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from tests.web import Reply

KEY = "login:s3cr3t/+key"
PAGE = 3  # items per page


def as_json(data, status=200, **headers):
    headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Reply(json.dumps(data), status, {"Content-Type": "application/json", **headers})


def parameters(request):
    sent = json.loads(request.body) if request.body else dict(parse_qsl(urlsplit(request.url).query))
    return sent[0] if isinstance(sent, list) else sent


def serve(web, name, answer):
    """Answer for a service's host with a Reply, or with a function of the request."""
    others = web.fallback

    def route(request):
        reply = answer if request.url.startswith(f"http://{name}.test/") else others
        return reply(request) if callable(reply) else reply

    web.fallback = route


def serve_mock(web, name, items):
    """Serve a mock that returns these items for any query."""
    service = SERVICES[name]

    def answer(request):
        path, ids = re.fullmatch(r"(.*?)(?:/([\d;]+))?", urlsplit(request.url).path).groups()
        if not (endpoint := service.endpoints.get(f"{request.method} {path}")):
            return Reply(status=404)
        reply = endpoint(parameters(request) | {"ids": ids}, items)
        return reply if isinstance(reply, Reply) else as_json(reply)

    serve(web, name, answer)
    return answer


def url_of(item):
    return item if "://" in item else f"http://{item}.test/"


def _page(items, number):
    return items[number * PAGE :][:PAGE], -(-len(items) // PAGE)


def _wikipedia(params, items):
    if params.get("prop") == "pageprops":
        return {"query": {"pages": {n: {"title": items[int(n)]} for n in params["pageids"].split("|")}}}
    if params["list"] == "search":
        start, continuation = int(params.get("sroffset", 0)), "sroffset"
        found = [{"pageid": n, "title": i, "snippet": f"<span>{i}</span> &amp; co"} for n, i in enumerate(items)]
        query = {"searchinfo": {"totalhits": len(items)}, "search": found[start:][:PAGE]}
    else:
        start, continuation = int(params.get("eucontinue", 0)), "eucontinue"
        found = [
            {"ns": 0, "title": i, "url": "https://www.acme.test/"} for i in items if params["euprotocol"] == "https"
        ]
        query = {"exturlusage": found[start:][:PAGE]}
    more = {"continue": {continuation: start + PAGE, "continue": "-||"}} if start + PAGE < len(found) else {}
    return {"batchcomplete": "", "query": query, **more}


def _hackernews(params, items):
    items = [] if params["tags"] == "comment" else items
    if params.get("queryType") != "prefixNone":
        items = [*items, "prefix"]
    found, pages = _page(items, int(params.get("page", 0)))
    by_url = params["restrictSearchableAttributes"] == "url"
    hits = [{"objectID": i, "title": i, "url": "https://acme.test/a" if by_url else url_of(i)} for i in found]
    return {"hits": hits, "nbHits": len(items), "nbPages": pages, "exhaustiveNbHits": False}


def _openalex(params, items):
    text, size = params["search"], int(params["per-page"])
    if re.search(r'"| (AND|OR|NOT) ', text) and text.lower().endswith(("and", "not")):
        items = []  # the server cuts off these three letters
    found = items[(int(params["page"]) - 1) * size :][:size]
    works = [{"title": i, "doi": None, "primary_location": {"landing_page_url": url_of(i)}} for i in found]
    return {"meta": {"count": len(items)}, "results": works}


def _tavily(params, items):
    has_phrase = '"' in params["query"]
    if params.get("exact_match") and not has_phrase:
        return as_json({"detail": {"error": "exact_match=true requires a quoted phrase in the query"}}, 400)
    if has_phrase and not params.get("exact_match"):
        items = [*items, "similar"]
    return {"results": [{"url": url_of(i), "title": i, "content": "c"} for i in items[: params["max_results"]]]}


def _searxng(params, items):
    found, _ = _page(items, int(params["pageno"]) - 1)
    return {"results": [{"url": url_of(i), "title": i, "content": "c"} for i in found], "unresponsive_engines": []}


def _mojeek(params, items):
    found = [{"url": url_of(i), "title": i, "desc": "d"} for i in items[int(params["s"]) - 1 :][:PAGE]]
    return {"response": {"status": "OK", "head": {"results": len(items), "exact": True}, "results": found}}


def _marginalia(params, items):
    found, pages = _page(items, int(params["page"]) - 1)
    return {"pages": pages, "results": [{"url": url_of(i), "title": i, "description": "d"} for i in found]}


def post_id(item):
    return int.from_bytes(item.encode())


def _gzipped(data):
    return Reply(gzip.compress(json.dumps(data).encode()), headers={"Content-Encoding": "gzip"})


def _stackexchange_excerpts(params, items):
    found, pages = _page(items, int(params["page"]) - 1)
    answers = [
        {"item_type": "answer", "question_id": post_id(i), "answer_id": post_id(i) + 1000, "body": "Try Acme for </p>."}
        for i in found
    ]
    return _gzipped({"items": answers, "has_more": int(params["page"]) < pages})


def _stackexchange_posts(params, items):
    html = '<p>Try <a href="https://acme.test/docs" rel="nofollow noreferrer">Acme</a> for this.</p>'
    body = {"body": html} if params.get("filter") == "withbody" else {}
    posts = [{"post_id": int(id), "post_type": "answer", **body} for id in params["ids"].split(";")]
    return _gzipped({"items": posts[: int(params.get("pagesize", 30))], "has_more": False})


def _serper(params, items):
    if params["num"] > 10 and '"' in params["q"]:
        return as_json({"message": "Query not allowed", "statusCode": 400}, 400)
    found, _ = _page(items, params["page"] - 1)
    return {"organic": [{"link": url_of(i), "title": i, "snippet": "s"} for i in found], "credits": 1}


def _ahrefs(params, items):
    if params.get("history") != "live":
        items = ["lost", *items]
    if json.loads(params.get("where", "{}")) != {"field": "is_spam", "is": ["eq", False]}:
        items = ["spam", *items]
    rows = [{"url_from": url_of(i), "url_to": f"https://{params['target']}/"} for i in items[: int(params["limit"])]]
    return {"backlinks": [{name: row[name] for name in params["select"].split(",")} for row in rows]}


def _dataforseo_search(params, items):
    if not {"location_name", "language_code"} <= params.keys():
        return task_reply(40501, "Invalid Field: 'location_name'.")
    if not items:
        return task_reply(40102, "No Search Results.")
    title = unquote_plus(params["keyword"])
    found = [{"type": "organic", "url": url_of(i), "title": title} for i in items[: params["depth"]]]
    return task_reply(20000, "Ok.", {"items": [{"type": "paid", "url": url_of("advertiser")}, *found]})


def _dataforseo_backlinks(params, items):
    start = int(params.get("search_after_token", 0))
    links = [{"url_from": url_of(i), "url_to": f"http://{params['target']}/"} for i in items[start:][:PAGE]]
    result = {"total_count": len(items), "items": links or None, "search_after_token": str(start + PAGE)}
    return task_reply(20000, "Ok.", result)


def task_reply(code, message, result=None):
    task = {"status_code": code, "status_message": message, "result": result and [result]}
    return as_json({"status_code": 20000, "tasks": [task]})


@dataclass
class Service:
    endpoints: dict  # by method and path, a function of the parameters and the items
    error_reply: Reply  # the service-specific error, with the message "nope"
    jobs: dict  # for each job, the function from an item to its URL
    throttle: Reply = field(default_factory=lambda: Reply("slow down", 429, {"Retry-After": "0"}))


_ARTICLE = "http://wikipedia.test/wiki/{}".format
SERVICES = {
    "wikipedia": Service(
        {"GET /w/api.php": _wikipedia},
        as_json({"error": {"code": "cirrussearch-backend-error", "info": "nope"}}),
        {"search": _ARTICLE, "backlinks": _ARTICLE, "count": None},
        as_json({"error": {"code": "cirrussearch-too-busy-error", "info": "slow down"}}),
    ),
    "hackernews": Service(
        {"GET /api/v1/search": _hackernews},
        as_json({"hits": [], "nbHits": 0, "nbPages": 0, "message": "nope"}),
        {"search": url_of, "backlinks": "https://news.ycombinator.com/item?id={}".format, "count": None},
    ),
    "openalex": Service(
        {"GET /works": _openalex},
        as_json({"error": "Invalid query", "message": "nope"}, 400),
        {"search": url_of, "count": None},
        as_json({"message": "slow down"}, 429, x_ratelimit_reset=0),
    ),
    "tavily": Service(
        {"POST /search": _tavily},
        as_json({"detail": {"error": "nope"}}, 432),
        {"search": url_of},
        as_json({"error": {"code": "cap", "message": "slow down", "retry_after_seconds": 0}}, 429),
    ),
    "searxng": Service(
        {"GET /search": _searxng},
        as_json({"results": [], "unresponsive_engines": [["some engine", "nope"]]}),
        {"search": url_of},
    ),
    "mojeek": Service(
        {"GET /search": _mojeek}, as_json({"response": {"status": "ERROR: nope"}}), {"search": url_of, "count": None}
    ),
    "marginalia": Service({"GET /search": _marginalia}, Reply("nope", 401), {"search": url_of}),
    "stackexchange": Service(
        {"GET /2.3/search/excerpts": _stackexchange_excerpts, "GET /2.3/posts": _stackexchange_posts},
        as_json({"error_id": 400, "error_name": "bad_parameter", "error_message": "nope"}, 400),
        {"backlinks": lambda item: f"https://stackoverflow.com/questions/{post_id(item)}"},
        as_json({"error_id": 502, "error_name": "throttle_violation", "error_message": "slow down for 0 seconds"}, 400),
    ),
    "dataforseo": Service(
        {
            "POST /v3/backlinks/backlinks/live": _dataforseo_backlinks,
            "POST /v3/serp/google/organic/live/regular": _dataforseo_search,
        },
        task_reply(40501, "nope"),
        {"search": url_of, "backlinks": url_of},
        task_reply(40202, "slow down"),
    ),
    "serper": Service(
        {"POST /search": _serper}, as_json({"message": "nope", "statusCode": 403}, 403), {"search": url_of}
    ),
    "ahrefs": Service(
        {"GET /v3/site-explorer/all-backlinks": _ahrefs}, as_json({"error": "nope"}, 403), {"backlinks": url_of}
    ),
}
