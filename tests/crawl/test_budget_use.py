"""A site's budget goes to its real pages, and not to soft 404s, shop filters or translations."""

import time
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from crawler.options import STRATEGIES
from tests.web import Reply, link, page, redirect, text

GOODS = [f"{kind} pump {size}" for kind in ("lobe", "screw", "gear", "vane", "jet", "piston") for size in (2, 4, 6, 8)]
FIRM = {
    "about": "Two fitters founded the firm, and its staff still own it.",
    "partners": "Motors and castings come from three suppliers.",
    "careers": "We are looking for a welder and an apprentice.",
    "contact": "Visit the workshop by the harbour on weekdays.",
}
HOME = "<h1>Pumps for dairies</h1><p>We design and build stainless pumps for food plants, and service them on site.</p>"
FACETS = {"color": "red blue green grey black white", "size": "xs s m l xl", "seal": "viton nitrile teflon silicone"}


def product(n):
    return f"<h1>{GOODS[n]}</h1><p>The {GOODS[n]} weighs {111 + n} kg and costs {300 + 17 * n} €.</p>"


def real_pages(product_path):
    pages = {"/": HOME} | {f"/{name}/": f"<h1>{name}</h1><p>{words}</p>" for name, words in FIRM.items()}
    return pages | {product_path.format(n): product(n) for n in range(len(GOODS))}


def serve(web, answer):
    def fallback(request):
        path = request.url.removeprefix("http://a.test")
        return (not path.endswith((".txt", ".xml")) and answer(path)) or Reply(status=404)

    web.fallback = fallback


def waste(stored, real):
    """The number of other pages stored, once every real page is."""
    assert {f"http://a.test{path}" for path in real} - set(stored()) == set()
    return len(stored()) - len(real)


@pytest.mark.parametrize(
    ("unknown", "href", "strategy"),
    [
        *((HOME, "{}/", strategy) for strategy in STRATEGIES),
        (HOME + "<p>You are here: {}</p>", "{}/", "breadth-first"),
        ("<h1>Results for {}</h1><p>Have a look at our other pages.</p>", "../{}/", "breadth-first"),
    ],
)
def test_soft_404s_with_relative_links(web, crawl, stored, unknown, href, strategy):
    real = real_pages("/products/item-{}/")
    real["/products/"] = "".join(f"<li>{link(f'/products/item-{n}/', name)}" for n, name in enumerate(GOODS))
    menu = "".join(link(href.format(name), name) for name in ("products", *FIRM))
    serve(web, lambda path: page("Pumps", f"<nav>{menu}</nav><main>{real.get(path) or unknown.format(path)}</main>"))
    crawl("http://a.test/", scope="seeds", strategy=strategy)
    assert waste(stored, real) <= 6


def in_query(name="{}", page="page", **fixed):
    def write(choice, number):
        query = {name.format(facet): value for facet, value in sorted(choice.items())} | fixed
        return f"/shop/?{urlencode(query | ({page: number} if number > 1 else {}))}".removesuffix("?")

    def read(path):
        query = dict(parse_qsl(urlsplit(path).query))
        return {f: query[name.format(f)] for f in FACETS if name.format(f) in query}, int(query.get(page, 1))

    return write, read


def in_path(segment):
    def write(choice, number):
        parts = [segment.format(*pair) for pair in choice.items()] + [f"page/{number}"] * (number > 1)
        return "/".join(["/shop", *parts, ""])

    def read(path):
        values = ((facet, value) for facet, values in FACETS.items() for value in values.split())
        return {f: v for f, v in values if f"/{segment.format(f, v)}/" in path}, int(
            path.partition("page/")[2][:1] or 1
        )

    return write, read


SHOPS = {
    "WooCommerce": in_query("filter_{}"),
    "Shopify": in_query("filter.v.option.{}"),
    "Magento": in_query(page="p"),
    "own names": in_query("f_{}", page="n"),
    "default order in every link": in_query(sort="name"),
    "named path": in_path("{}/{}"),
    "bare path": in_path("{1}"),
}


@pytest.mark.parametrize(
    ("kind", "strategy"),
    [*((kind, "breadth-first") for kind in SHOPS), ("Magento", "learned"), ("bare path", "best-first")],
)
def test_shop_filters(web, crawl, stored, kind, strategy):
    canonical = "<link rel=canonical href=/shop/>" if kind == "WooCommerce" or strategy != "breadth-first" else ""
    (write, read), real = SHOPS[kind], real_pages("/product/item-{}/")
    menu = f"<nav>{''.join(link(f'/{name}/', name) for name in ('shop', *FIRM))}</nav>"
    facets = {name: values.split() for name, values in FACETS.items()}

    def listing(choice, number):
        shown = [n for n in range(len(GOODS)) if all(facets[f][n % len(facets[f])] == v for f, v in choice.items())]
        filters = "".join(f"<li>{link(write(choice | {f: v}, 1), v)}" for f, values in facets.items() for v in values)
        goods = "".join(
            f"<li>{link(f'/product/item-{n}/', GOODS[n])} {300 + 17 * n} € {link(f'?add-to-cart={n}', 'Buy')}"
            for n in shown[8 * number - 8 : 8 * number]
        )
        more = link(write(choice, number + 1), str(number + 1)) if len(shown) > 8 * number else ""
        tools = link("?orderby=price", "By price") + link("?product_list_mode=list", "List")
        body = f"<h1>Pumps</h1><p>{len(shown)} results for {' '.join(choice.values())}</p><ul>{goods}</ul><p>{more}</p>"
        return page("Shop", f"{canonical}{menu}<aside><ul>{filters}</ul>{tools}</aside><main>{body}</main>")

    serve(web, lambda path: page("Pumps", menu + real[path]) if path in real else listing(*read(path)))
    crawl("http://a.test/", scope="seeds", strategy=strategy)
    assert waste(stored, real) <= 3 + 6  # the listing's three pages, and the probes


@pytest.mark.parametrize("address", ["/?id={}", "/?item={}", "/show.php?nr={}", "/item-{}/contact/", "/?color={}"])
def test_real_pages_at_doubtful_addresses_are_all_fetched(web, crawl, stored, address):
    real = real_pages(address)
    real["/"] += "".join(f"<p>{link(path)}</p>" for path in real)
    serve(web, lambda path: page("Pumps", real[path]))
    crawl("http://a.test/", max_pages=9)
    crawl(max_pages=50)
    assert waste(stored, real) == 0


def test_a_pattern_with_no_url_left_is_probed_again_when_more_of_it_is_found(web, crawl, stored, monkeypatch):
    monkeypatch.setattr("storage.crawl.probes._SOUGHT", 2)
    real = real_pages("/?id={}")
    products = [path for path in real if "id=" in path]
    real["/"] += "".join(f"<p>{link(path)}</p>" for path in real if path not in products[5:])
    real[products[4]] += "".join(f"<p>{link(path)}</p>" for path in products[5:])
    serve(web, lambda path: page("Pumps", real[path]))
    crawl("http://a.test/", strategy="breadth-first")
    assert waste(stored, real) == 0


@pytest.mark.parametrize("status", [404, 500])
def test_probes_that_fail_do_not_hide_the_real_pages_behind_them(web, crawl, stored, status):
    urls = [f"http://a.test/{name}/overview" for name in "abcdefgh"]
    web.pages = {
        url: page(good, f"<p>All about the {good}.</p>") for url, good in zip(urls[4:], GOODS[::4], strict=False)
    }
    real = list(web.pages)
    web.pages |= dict.fromkeys(urls[:4], Reply(status=status))
    web.pages["http://a.test/"] = page("Pump Works", HOME + "".join(map(link, ["/overview", *urls])))
    crawl("http://a.test/", strategy="breadth-first")
    assert set(real) <= set(stored())


def test_a_probe_that_redirects_is_judged_by_its_target(web, crawl, stored):
    real = real_pages("/item-{}/contact/")
    real["/"] += "".join(f"<p>{link(path.rstrip('/'))}</p>" for path in real)
    serve(web, lambda path: page("Pumps", real[path]) if path in real else redirect(f"{path}/", 301))
    crawl("http://a.test/")
    assert waste(stored, real) == 0


def translated(web, address, *, tags, labels):
    names = {"en": "English", "de": "Deutsch", "fr": "Français", "it": "Italiano"}
    paths = ["", *(f"p{n}" for n in range(6))]
    for code in names:
        for path in paths:
            head = "".join(f'<link rel=alternate hreflang={c} href="{address(c, path)}">' for c in names if tags)
            switcher = "".join(link(address(c, path), name if labels else c.upper()) for c, name in names.items())
            menu = "".join(link(address(code, other)) for other in paths)
            web.pages[address(code, path)] = f"<html lang={code}>{head}<nav>{switcher}{menu}</nav><p>{code} {path}"
    listed = "".join(f"<url><loc>{url}</loc></url>" for url in web.pages)
    web.pages["http://a.test/sitemap.xml"] = text(f"<urlset>{listed}</urlset>")
    return lambda code: sorted(address(code, path) for path in paths)


ADDRESSES = {
    "folder": lambda code, path: f"http://a.test/{code}/{path}",
    "folder, except English": lambda code, path: f"http://a.test/{code}/{path}".replace("/en/", "/"),
    "parameter": lambda code, path: f"http://a.test/{path}?lang={code}",
    "subdomain": lambda code, path: f"http://{code}.a.test/{path}".replace("//en.", "//"),
}


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize(("tags", "labels", "code"), [(True, False, "en"), (False, True, "de"), (False, False, "en")])
def test_a_site_is_crawled_in_the_language_of_its_seed(web, crawl, stored, address, tags, labels, code):
    urls_in = translated(web, ADDRESSES[address], tags=tags, labels=labels)
    crawl(ADDRESSES[address](code, ""), scope="seeds")
    assert stored() == urls_in(code)


def test_a_language_named_later_is_fetched(web, crawl, stored):
    urls_in = translated(web, ADDRESSES["folder"], tags=True, labels=True)
    crawl("http://a.test/en/", scope="seeds")
    crawl(language=["en", "fr"])
    assert stored() == urls_in("en") + urls_in("fr")


@pytest.mark.parametrize("late", ["http://a.test/de/", "http://a.test/sitemap.xml"])
def test_a_page_that_only_offers_languages_leads_to_one(web, crawl, stored, late):
    urls_in = translated(web, ADDRESSES["folder"], tags=False, labels=True)
    answer = web.pages[late]
    web.pages[late] = lambda request: time.sleep(0.6) or answer
    web.pages["http://a.test/"] = page("Choose", link("/de/", "Deutsch") + link("/fr/", "Français"))
    crawl("http://a.test/")
    assert stored() == ["http://a.test/", *urls_in("de")]


def test_a_sitemap_shows_a_language_but_not_a_department(web, crawl, stored):
    paths = {"de": ["", "contact", "study"], "fr": ["", "contact", "study"], "it": ["", "contact", "wifi"]}
    urls = {code: [f"http://garden.test/{code}/{path}" for path in own] for code, own in paths.items()}
    web.pages = {url: page(url, f"<p>{url}</p>") for own in urls.values() for url in own}
    listed = "".join(f"<url><loc>{url}</loc></url>" for url in web.pages)
    web.pages["http://garden.test/sitemap.xml"] = text(f"<urlset>{listed}</urlset>")
    web.pages["http://garden.test/"] = f"<html lang=en>{HOME * 3}{link('/de/', 'Deutsch')}"
    crawl("http://garden.test/")
    assert stored() == ["http://garden.test/", *urls["it"]]


def test_departments_are_not_languages(web, crawl, stored):
    web.pages = {f"http://a.test/{name}/": page(name, f"Our {name} services") for name in ("it", "hr", "uk")}
    web.pages["http://a.test/"] = f"<html lang=en>{HOME}{''.join(link(url, url[-3:-1].upper()) for url in web.pages)}"
    crawl("http://a.test/")
    assert stored() == sorted(web.pages)
