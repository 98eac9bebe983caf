-- What a crawl writes. Tables are singular and may change; the plural views are the interface.

create table run (
    id integer primary key,
    command text not null,
    job text,
    status text not null default 'running' check (status in ('running', 'done', 'interrupted', 'failed')),
    stop_reason text,
    settings text not null default '{}',  -- JSON
    log text,
    started_at text not null default (strftime('%Y-%m-%dT%H:%M:%SZ')),
    finished_at text,
    model text  -- the sentence encoder, if one was used
);

-- Small JSON values that persist between runs.
create table state (name text primary key, value text not null) without rowid;

create table site (
    id integer primary key,
    name text not null unique,
    alias_of integer references site,  -- an alias holds no URLs: they belong to the site it names
    outcome text,
    detail text,
    review text check (review in ('accepted', 'rejected')),
    relevance real,
    pages integer not null default 0
);

-- A host, or a host and a path, that the user has split off as a site of its own.
create table boundary (prefix text primary key) without rowid;

create table url (
    id integer primary key,
    key text not null unique,  -- equal for all spellings of one page
    url text not null,         -- the spelling that was fetched, else the first one seen
    site_id integer not null references site,
    redirect_id integer references url
);
create index url_by_url on url (url);
create index url_by_site on url (site_id);
create index url_by_redirect on url (redirect_id) where redirect_id is not null;

create table seed (
    url_id integer primary key references url,
    end_id integer not null references url,  -- the current end of its redirect chain
    written text not null,
    named integer not null,  -- the user gave it, so its host may have a private address
    attributes text not null  -- JSON: the other columns of the user's row
);
create index seed_by_end on seed (end_id);

-- Every URL chosen for fetching. A row leaves 'waiting' in the transaction that stores its result.
create table frontier (
    queue integer not null,  -- 0: the crawl; 1: pages that a search or a backlink source asked for
    url_id integer not null references url,
    domain text not null,  -- the unit of politeness
    priority real not null,
    depth integer not null,
    parent_id integer references url,
    listing integer not null default 0,  -- a sitemap or feed, not a page
    hops integer not null default 0,
    tries integer not null default 0,
    state text not null default 'waiting',
    again integer not null default 0,  -- a transient failure, which the next run retries
    reason text,
    primary key (queue, url_id)
) without rowid;
create index frontier_waiting on frontier (queue, domain, priority desc) where state = 'waiting';

-- Domains that must not be requested before `until` (Unix time), also by later runs.
create table pause (domain text primary key, until real not null, reason text not null) without rowid;

create table page (
    url_id integer primary key references url,
    version_id integer not null unique references page_version,  -- its content, which no failed attempt replaces
    run_id integer not null references run,  -- the last run that got a response for it
    fetch_order integer not null,
    fetched_at text not null,  -- when its content was last fetched or confirmed
    depth integer not null,
    relevance real,
    visits integer not null default 1,
    versions integer not null default 1,  -- ever stored, including deleted ones
    etag text,
    last_modified text,
    digest integer,  -- of the body as it was sent
    links_hash integer,  -- null while its links are missing and must be extracted again
    sketch blob,
    duplicate_of integer references url
);
create index page_by_original on page (duplicate_of) where duplicate_of is not null;

-- Pages whose latest attempt failed, so that their content is from an earlier one.
create table stale_page (
    url_id integer primary key references page,
    since text not null,  -- the first of the failed attempts
    attempted_at text not null,  -- the last
    reason text not null,
    round integer not null,  -- the first run of the crawl or refresh that made the last attempt
    absences integer not null,  -- the rounds since then that found it missing or parked
    shared_run integer  -- a run that ended with one new text on this page and others, while the rest of the site worked
);

-- Responses that become content only if their site proves to work: a missing page, or a wholly different text.
create table held_response (
    url_id integer primary key references page,
    round integer not null,
    fetched_at text not null,
    notice integer,  -- a hash that is equal for texts that are alike; null for a missing page
    item text not null,  -- JSON
    zstd blob not null
);

-- Lookup keys of the pages that are not duplicates themselves.
create table fingerprint (
    key integer not null,
    url_id integer not null references url,
    primary key (key, url_id)
) without rowid;

-- `verdict = 'page'` says that a version is the site's own page; storage/crawl/verdicts.py names the others.
-- The long columns come last, so that reading the short ones skips their overflow pages.
create table page_version (
    id integer primary key,
    url_id integer not null references url,
    run_id integer not null references run,
    fetched_at text not null,
    status integer not null,
    content_type text,
    error text,
    verdict text not null default 'page',
    verdict_reason text,
    truncated integer not null default 0,
    noindex integer not null default 0,
    nofollow integer not null default 0,
    text_hash integer,
    language text,
    canonical text,
    title text not null default '',
    description text not null default '',
    organization text,  -- JSON
    fields text,        -- JSON: the user's own fields
    headings text not null default '',  -- one a line
    alt_text text not null default '',  -- one a line
    main_start integer not null default 0,  -- these four make main_text: see storage/crawl/main_text.py
    main_length integer not null default 0,
    main_head text,
    main_tail text not null default '',
    text text not null default '',
    main_text text as (  -- null when it equals text
        main_head || iif(main_length, substr(cast(text as blob), main_start + 1, main_length), '') || main_tail)
);
create index page_version_by_url on page_version (url_id);

create table body (
    version_id integer primary key references page_version,
    headers text not null,  -- JSON list of [name, value]
    zstd blob not null  -- needs its version's text: see storage/crawl/bodies.py
);

-- The anchors of each page's latest version.
create table link (
    source_id integer not null references url,
    position integer not null,
    target_id integer not null references url,
    anchor text not null,
    context text not null,
    heading text not null,
    region text not null,
    rel text not null,
    primary key (source_id, position)
) without rowid;
create index link_by_target on link (target_id);

-- Targets that a page's new version links to and the one before did not.
create table link_added (
    run_id integer not null references run,
    source_id integer not null references url,
    target_id integer not null references url,
    primary key (run_id, source_id, target_id)
) without rowid;

-- The number of `link` rows between each pair of different sites.
create table site_link (
    source_id integer not null references site,
    target_id integer not null references site,
    links integer not null,
    primary key (source_id, target_id)
) without rowid;
create index site_link_by_target on site_link (target_id);

-- Holds the latest version of each page whose verdict is 'page'; rowid is page_version.id.
create virtual table page_search using fts5 (
    title, text, content = page_version, content_rowid = id, tokenize = 'unicode61 remove_diacritics 2'
);

-- Merging the index while it grows would double its cost, without making searches noticeably faster.
insert into page_search (page_search, rank) values
    ('automerge', 0), ('crisismerge', 100), ('hashsize', 16000000), ('pgsz', 16000);

create view runs as
select id, command, job, status, stop_reason, started_at, finished_at, settings, log, model from run;

create view pages as
select url.url, site.name as site, v.status, v.title, v.text, coalesce(v.main_text, v.text) as main_text,
    v.language, page.depth, page.relevance, page.fetch_order, page.fetched_at,
    v.description, v.headings, v.alt_text, v.canonical, v.organization, v.content_type, v.error, v.fields,
    (select original.url from url as original where original.id = page.duplicate_of) as duplicate_of,
    v.verdict, v.verdict_reason, v.noindex, v.truncated, stale.since as stale_since, stale.reason as stale_reason,
    page.version_id  -- its rowid in page_search
from page
join url on url.id = page.url_id
join site on site.id = url.site_id
join page_version as v on v.id = page.version_id
left join stale_page as stale on stale.url_id = page.url_id;

create view links as
select source.url as source_url, target.url as target_url, anchor, context, region, rel, heading
from link
join url as source on source.id = link.source_id
join url as target on target.id = link.target_id;

-- A site is stale when a page of it is, and the last crawl or refresh that reached it got none of its pages.
create view stale_sites as
select site_id, since, reason from (
    select site_id, min(since) as since, reason, (
        select max(round) from url as own join stale_page on url_id = own.id where own.site_id = url.site_id
    ) as round
    from stale_page cross join url on url.id = url_id group by site_id
) as failed
where not exists (
    select 1 from url cross join page on page.url_id = url.id cross join page_version as v on v.id = version_id
    where url.site_id = failed.site_id and page.run_id >= failed.round and v.verdict = 'page'
    and url.id not in (select url_id from stale_page)
);

create view sites as
select name as site, outcome, review, relevance, pages, detail, stale.since as stale_since, stale.reason as stale_reason
from site left join stale_sites as stale on stale.site_id = site.id
where alias_of is null;

create view site_aliases as
select alias.name as alias, site.name as site from site as alias join site on site.id = alias.alias_of;

create view site_links as
select source.name as source_site, target.name as target_site, links
from site_link
join site as source on source.id = site_link.source_id
join site as target on target.id = site_link.target_id;

create view seeds as
select seed.written as seed, url.url, site.name as site,
    case
        when last.state = 'fine' and last.domain != first.domain then 'moved'
        when coalesce(last.state, 'waiting') = 'waiting' then 'not fetched'
        else last.state
    end as outcome,
    case
        when last.state = 'fine' and last.domain != first.domain then 'to ' || end_url.url
        else coalesce(last.reason, site.detail)
    end as detail,
    seed.attributes
from seed
join url on url.id = seed.url_id
join url as end_url on end_url.id = seed.end_id
join site on site.id = url.site_id
left join frontier as first on first.queue = 0 and first.url_id = seed.url_id
left join frontier as last on last.queue = 0 and last.url_id = seed.end_id;

create view redirects as
select url.url, target.url as target_url from url join url as target on target.id = url.redirect_id;

create view fetches as
select url.url, site.name as site, state as outcome, reason, priority, depth, parent.url as parent_url
from frontier
join url on url.id = frontier.url_id
join site on site.id = url.site_id
left join url as parent on parent.id = frontier.parent_id
where queue = 0;
