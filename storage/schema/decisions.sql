-- The user's decisions besides `site.review`, and the views through which results apply all of them when read.

-- A decision on an imported profile. It is kept by key, so that it survives a new import.
create table profile_review (
    key text primary key,
    review text not null check (review in ('accepted', 'rejected'))
) without rowid;

-- Sites whose names match are rejected, unless the user decides on them by name. Only * is special.
create table rejected_pattern (pattern text primary key) without rowid;

-- The sites that are rejected only because a pattern matches them.
create table pattern_rejection (site_id integer primary key references site);

create index site_by_review on site (review) where review is not null;
create index site_by_alias on site (alias_of) where alias_of is not null;

-- A pattern for a host also matches the sites that are paths on it.
create trigger reject_by_pattern after insert on site
when new.review is null and exists (select 1 from rejected_pattern where new.name || '/' glob pattern || '/*')
begin
    update site set review = 'rejected' where id = new.id;
    insert into pattern_rejection values (new.id);
end;

create view rejected_patterns as
select pattern from rejected_pattern;

-- Every name of a rejected site. Results can name a site that has no row in `site`, and patterns apply to those too.
create view rejected_sites as
select name as site from site where review = 'rejected' and alias_of is null
union all
select alias.name from site cross join site as alias on alias.alias_of = site.id where site.review = 'rejected'
union all
select distinct named.site
from (
    select pattern, site from rejected_pattern cross join imported_profile
    union all select pattern, party from rejected_pattern cross join stakeholder where party not glob 'name:*'
    union all select pattern, company from rejected_pattern cross join stakeholder
    union all select pattern, site from rejected_pattern cross join backlink
    union all select pattern, target from rejected_pattern cross join backlink
) as named
where named.site || '/' glob pattern || '/*' and named.site not in (select name from site);

-- Keys that an earlier map or classification may hold, but that are rejected or merged into another site by now.
create view withdrawn_profiles as
select key from imported_profile
where key in (select key from profile_review where review = 'rejected')
    or coalesce(site, key) in (select site from rejected_sites)
union all
select name from site where review = 'rejected' and name not in (select key from imported_profile)
union all
select name from site where alias_of is not null and name not in (select key from imported_profile);

-- What each of the latest review commands changed, so that it can be undone.
create table review_step (
    id integer primary key,
    description text not null,
    changes text not null  -- JSON; see storage/crawl/review_steps.py
);
