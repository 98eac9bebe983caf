-- What the profiles' sites say about their companies.

-- The sites whose facts have been read, and a summary of the pages that they were read from.
create table company_site (site_id integer primary key references site, signature text not null);

-- `fact` is a column of `companies`. Only 'social' and 'technologies' have several values.
create table company_fact (
    site_id integer not null references site,
    fact text not null,
    value text not null,
    url_id integer not null references url,
    evidence text not null,
    primary key (site_id, fact, value)
) without rowid;

create view company_facts as
select p.key, fact, value, url.url, evidence
from profile_sources as p join company_fact as f on f.site_id = p.site_id join url on url.id = f.url_id;

-- Importance is PageRank, unless that is the same for nearly all: then it is the sum of incoming similarity scores.
create view companies as
select p.key, p.name, p.site,
    -- Until the facts are read, a site's description can be the menu that its page starts with.
    iif(
        site.id in (select site_id from company_site) or p.key in (select key from imported_profile),
        nullif(p.description, ''),
        null
    ) as summary,
    (select value from company_fact where site_id = site.id and fact = 'language') as language,
    (select value from company_fact where site_id = site.id and fact = 'country') as country,
    (select value from company_fact where site_id = site.id and fact = 'address') as address,
    (select value from company_fact where site_id = site.id and fact = 'email') as email,
    (select value from company_fact where site_id = site.id and fact = 'phone') as phone,
    (select group_concat(value, ', ') from company_fact where site_id = site.id and fact = 'social') as social,
    (select group_concat(value, ', ') from company_fact where site_id = site.id and fact = 'technologies')
        as technologies,
    clusters.label as cluster,
    prediction.label,
    iif(
        (select max(equal) < 0.8 * sum(equal) from (select count(*) as equal from mapped_profile group by pagerank)),
        m.pagerank,
        iif(m.id is not null, coalesce(pulls.pull, 0), null)
    ) as importance,
    coalesce(profile_review.review, site.review) as review,
    p.url, clusters.id as cluster_id, p.attributes
from profiles as p
left join site as named on named.name = p.site
left join site on site.id = coalesce(named.alias_of, named.id)
left join profile_review on profile_review.key = p.key
left join prediction on prediction.key = p.key and prediction.kind = 'profile'
left join mapped_profile as m on m.key = p.key
left join membership on membership.profile_id = m.id and membership.level = 1
left join clusters on clusters.id = membership.cluster_id
left join (select other_id, sum(score) as pull from similarity group by other_id) as pulls on pulls.other_id = m.id;
