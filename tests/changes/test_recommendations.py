"""Related products and their like are drawn anew for each visit, and are no change."""

from tests.changes.conftest import article

GOODS = ["Kettle", "Spade", "Teapot", "Rake", "Ladle", "Trowel", "Whisk", "Hoe"]
BLOCKS = {
    "class": '<section class="related products"><ul>{}</ul></section>',
    "camel": '<div id="productCrossSelling"><ul>{}</ul></div>',
    "english": "<h2>You may also like</h2><ul>{}</ul>",
    "german": "<div><div><h3>Kunden kauften auch</h3></div><ul>{}</ul></div>",
    "french": "<h2>Vous aimerez aussi</h2>{}",
    "japanese": "<h2>関連商品</h2><ul>{}</ul>",
    "unmarked": "<div><ul>{}</ul></div>",
}


def cards(numbers, price=10, priced=True):
    return "".join(
        f"<li class=card><a href='/goods/{n}'>{GOODS[n]}</a>" + (f"<p>{price + n} €</p></li>" if priced else "</li>")
        for n in numbers
    )


def goods():
    return {f"goods/{n}": article(f"All about the {name}.") for n, name in enumerate(GOODS)}


def products(drawn, own_price, price=10):
    pages = {name: f"{own_price} €</p>{block.format(cards(drawn, price))}<p>" for name, block in BLOCKS.items()}
    return {name: article(f"A {name} pump</p><p>{text}") for name, text in pages.items()}


def test_recommendations_with_their_prices_and_links_are_no_change(shop):
    shop.week(products([0, 1, 2], 12) | goods())
    assert shop.week(products([2, 3, 4], 12, price=20) | goods()) == {}
    assert shop.project.column("select count(*) from pages where url like '%/goods/4'") == [1]


def test_the_pages_own_price_counts_even_if_a_recommendation_has_the_same(shop):
    shop.week(products([0, 1, 2], 12) | goods())
    assert shop.week(products([3, 4, 5], 14) | goods()) == dict.fromkeys(BLOCKS, "changed")
    for name in BLOCKS:
        assert shop.passages(name) == (f"A {name} pump: 12 €", f"A {name} pump: 14 €")


def test_unmarked_teasers_are_no_change_when_they_lead_to_known_pages(shop):
    def site(drawn):
        return goods() | {"all": article(cards(range(8))), "post": article(f"<ul>{cards(drawn, priced=False)}</ul>")}

    shop.week(site([0, 1, 2]))
    assert shop.week(site([3, 4, 5])) == {}


def test_a_list_beside_one_that_is_drawn_anew_is_compared_with_itself(shop):
    def site(drawn):
        def post(*lists):
            return article("".join(f"<ul>{cards(numbers, priced=False)}</ul>" for numbers in lists))

        kept, amended = [0, 1, 2], [0, 1, drawn[0]]
        posts = {"above": post(kept, drawn), "below": post(drawn, kept), "amended": post(amended, drawn)}
        return goods() | {"all": article(cards(range(8)))} | posts

    shop.week(site([3, 4, 5]))
    assert shop.week(site([6, 7, 5])) == {"amended": "changed"}
    assert shop.passages("amended") == ("Rake", "Whisk")


def test_a_catalogue_a_recommended_plan_and_a_reports_recommendations_count(shop):
    def site(listed, price, advice):
        plan = f"<div class='plan recommended'><h3>Pro</h3><p>{price} €</p><a href=/plans>Buy</a></div>"
        report = (
            f"<section id=recommendations><p>The board should {advice}, as <a href=/plans>we</a> said.</p></section>"
        )
        return goods() | {
            "range": article(f"<ul>{cards(listed)}</ul>"),
            "plans": article(plan),
            "report": article(report),
        }

    shop.week(site([0, 1, 2], 49, "resign"))
    found = shop.week(site([0, 3, 4], 59, "stay"))
    assert found == dict.fromkeys(["range", "plans", "report"], "changed") | {"goods/3": "new", "goods/4": "new"}
