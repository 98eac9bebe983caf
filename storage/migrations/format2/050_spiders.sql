-- What a user's own spider yields. `spider` is its name.

create table spider_item (
    id integer primary key,
    spider text not null,
    url_id integer references url,  -- null for an item that came from no response
    run_id integer not null references run,
    errback integer not null,  -- it reports a failed fetch, and stands beside the items of the last good one
    data text not null  -- JSON
);
create index spider_item_by_url on spider_item (url_id, spider, run_id);

-- One row for each URL that a spider has requested or parsed.
create table spider_request (
    spider text not null,
    url_id integer not null references url,
    data text,  -- a Python literal of callback, errback, cb_kwargs, meta and headers; null if the crawl found the URL
    callback text,
    source_id integer references url,
    round integer,  -- the first run of the crawl or refresh that yielded it
    depth integer,
    priority real,
    parsed text,  -- `data` as it was when the page was last parsed; null until then
    primary key (spider, url_id)
) without rowid;

-- The answers of a spider's `score_link`: 0 refuses the link.
create table link_score (
    source_id integer not null references url,
    target_id integer not null references url,
    score real not null,
    primary key (source_id, target_id)
) without rowid;
create index link_score_by_target on link_score (target_id);
