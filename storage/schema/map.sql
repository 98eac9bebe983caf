-- Profiles, and the latest map of them.

create table imported_profile (
    key text primary key,
    name text not null,
    description text not null,
    url text,
    site text,  -- by name: the site may be crawled later, or never
    attributes text not null default '{}'  -- JSON: the other columns of the user's row
);
create index imported_profile_by_site on imported_profile (site);

-- A copy of the imported text, since `vacuum` may renumber the rows that an external index would refer to.
create virtual table profile_search using fts5 (
    key unindexed, name, description, tokenize = 'unicode61 remove_diacritics 2'
);

create table mapped_profile (
    id integer primary key,
    key text not null unique,
    x real not null,
    y real not null,
    phrases text not null,  -- separated by ", "
    pagerank real,          -- the four measures are null without a site
    hub real,
    authority real,
    betweenness real
);

create table similarity (
    profile_id integer not null references mapped_profile,
    rank integer not null,
    other_id integer not null references mapped_profile,
    score real not null,
    content real not null,
    link real not null,
    cocitation real not null,
    direction text check (direction in ('to', 'from', 'both')),  -- 'to': the profile links to the other
    common_citers integer not null,
    shared_phrases text not null,
    primary key (profile_id, rank)
) without rowid;

-- A cluster keeps its id, name and colour for as long as later maps find most of its members together.
create table cluster (
    id integer primary key autoincrement,
    parent_id integer references cluster,
    level integer not null,
    label text not null,
    user_label text,
    colour integer not null,  -- counts from 0 among siblings
    size integer not null,
    keywords text not null,
    descriptive text not null,
    discriminating text not null,
    isim real not null,
    deviation real not null,
    esim real not null,
    x real not null,
    y real not null
);

-- Every level holds every profile that text or links could place.
create table membership (
    profile_id integer not null references mapped_profile,
    level integer not null,
    cluster_id integer not null references cluster,
    primary key (profile_id, level)
) without rowid;
create index membership_by_cluster on membership (cluster_id);

-- Who is a profile. An imported profile stands for the site that it names, and a seed for where it led.
-- A seed that still waits for its first request is none yet.
create view profile_sources as
select i.key, coalesce(site.alias_of, site.id) as site_id, 1 as imported
from imported_profile as i left join site on site.name = coalesce(i.site, i.key)
where i.key not in (select key from withdrawn_profiles)
union all
select site.name, site.id, 0
from site
where alias_of is null and review is not 'rejected'
and site.id not in (
    select coalesce(named.alias_of, named.id)
    from imported_profile as i join site as named on named.name in (i.site, i.key)
)
and exists (
    select 1 from url
    left join page on page.url_id = url.id
    left join page_version as v on v.id = page.version_id
    where url.site_id = site.id and coalesce(v.verdict = 'page', url.id in (select end_id from seed) and not exists (
        select 1 from frontier where queue = 0 and url_id = url.id and (
            state = 'waiting' and not tries
            -- A third party's page that was refused, such as a captive portal or a login.
            or state = 'blocked' and hops and not exists (
                select 1 from seed join url as start on start.id = seed.url_id
                where end_id = url.id and start.site_id = site.id
            )
        )
    ))
);

create view profiles as
select p.key,
    coalesce(
        i.name,
        (
            select value from json_each(seed.attributes) where trim(value) != '' and replace(replace(lower(key), '_', ' '), char(10), ' ') in (
                'name', 'company', 'company name', 'organization', 'organisation', 'organization name', 'account name',
                'organisation name', 'companyname', 'companies', 'company name latin alphabet', 'business name',
                'firm', 'firma', 'firmenname', 'unternehmen', 'entreprise', 'société', 'empresa', '会社名', '企業名'
            )
            order by lower(key) = 'name'  -- beside a company's column, "name" is a person's
        ),
        (select value from company_fact where site_id = p.site_id and fact = 'name'),
        -- Until the facts are read: the declared name, else "Acme" of "Acme | Fine anvils" if it spells the domain.
        iif(mined.site_id is null, coalesce(
            iif(json_type(home.organization, '$.name') = 'text', json_extract(home.organization, '$.name'), null),
            (
                select part from (
                    select substr(home.title, 1, instr(replace(home.title, ' - ', ' | ') || ' | ', ' | ') - 1) as part,
                        replace(substr(site.name, 1, instr(site.name, '.') - 1), '-', '') as label
                )
                where instr(lower(replace(replace(part, ' ', ''), '-', '')), label) = 1
                    and length(part) <= length(label) + 12
            )
        ), null),
        p.key
    ) as name,
    coalesce(site.name, i.site) as site,
    coalesce(i.url, home_url.url, seed_url.url) as url,
    home.title,
    coalesce(
        nullif(i.description, ''),
        (select value from company_fact where site_id = p.site_id and fact = 'summary'),
        iif(mined.site_id is null, coalesce(nullif(home.description, ''), substr(coalesce(home.main_text, home.text), 1, 300)), null),
        ''
    ) as description,
    m.phrases, m.pagerank, m.hub, m.authority, site.relevance, coalesce(site.pages, 0) as pages,
    seed.url_id is not null as is_seed,
    json_patch(coalesce(seed.attributes, '{}'), coalesce(i.attributes, '{}')) as attributes,
    m.betweenness, stale.since as stale_since, stale.reason as stale_reason
from profile_sources as p
left join stale_sites as stale on stale.site_id = p.site_id
left join imported_profile as i on i.key = p.key
left join site on site.id = p.site_id
left join company_site as mined on mined.site_id = p.site_id
left join mapped_profile as m on m.key = p.key
left join page_version as home on home.id = (
    select v.id from url
    join page on page.url_id = url.id
    join page_version as v on v.id = page.version_id
    where url.site_id = p.site_id and v.verdict = 'page'
    order by page.depth, length(url.url), url.url limit 1
)
left join url as home_url on home_url.id = home.url_id
left join seed on seed.url_id = (
    select min(s.url_id) from url join seed as s on s.end_id = url.id where url.site_id = p.site_id
)
left join url as seed_url on seed_url.id = seed.end_id;

create view similar as
select own.key, other.key as other_key, row_number() over (partition by own.key order by rank) as rank,
    score, content, link, cocitation, shared_phrases, direction, common_citers
from similarity
join mapped_profile as own on own.id = similarity.profile_id
join mapped_profile as other on other.id = similarity.other_id
where own.key not in (select key from withdrawn_profiles) and other.key not in (select key from withdrawn_profiles);

-- A cluster without phrases is labelled "Around" and a member's key.
create view clusters as
select id, parent_id, level,
    coalesce(
        user_label,
        iif(label glob 'Around *' and substr(label, 8) in (select key from withdrawn_profiles), 'Cluster ' || id, label)
    ) as label,
    keywords, size - coalesce(withdrawn, 0) as size,
    isim, deviation, esim, descriptive, discriminating, x, y, colour, user_label is not null as renamed
from cluster left join (
    select cluster_id, count(*) as withdrawn from mapped_profile cross join membership on profile_id = id
    where key in (select key from withdrawn_profiles) group by cluster_id
) on cluster_id = id
where cluster.size > coalesce(withdrawn, 0);

create view memberships as
select key, level, cluster_id from membership join mapped_profile on mapped_profile.id = membership.profile_id
where key not in (select key from withdrawn_profiles);

create view positions as
select key, x, y from mapped_profile where key not in (select key from withdrawn_profiles);
