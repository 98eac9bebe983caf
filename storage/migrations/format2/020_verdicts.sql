-- The table is rebuilt, so that the verdict comes before the long columns.
create table new_page_version (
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

insert into new_page_version
select id, url_id, run_id, fetched_at, status, content_type, error,
    case
        when status = 301 then 'moved'
        when status in (401, 402, 403, 451) then 'bot check'
        when status in (404, 410) then 'not found'
        when status != 200 then 'error'
        when needs_javascript then 'script shell'
        else 'page'
    end,
    iif(status = 200, iif(needs_javascript, 'it needs JavaScript', null), 'HTTP ' || status), 0, 0,
    nofollow, text_hash, language, canonical,
    title, description, organization, fields, headings, alt_text, 0, 0, main_text, '', text
from page_version;

drop table page_version;
alter table new_page_version rename to page_version;
create index page_version_by_url on page_version (url_id);

create table stale_page (
    url_id integer primary key references page,
    since text not null,  -- the first of the failed attempts
    attempted_at text not null,  -- the last
    reason text not null,
    round integer not null,  -- the first run of the crawl or refresh that made the last attempt
    absences integer not null,  -- the rounds since then that found it missing or parked
    shared_run integer  -- a run that ended with one new text on this page and others, while the rest of the site worked
);

create table held_response (
    url_id integer primary key references page,
    round integer not null,
    fetched_at text not null,
    notice integer,  -- a hash that is equal for texts that are alike; null for a missing page
    item text not null,  -- JSON
    zstd blob not null
);
