"""A large store with a map, written straight into the tables because a real `map` of it would take a while."""

import json
from random import Random

from storage import store

TOP_CLUSTERS, CHILDREN = 12, 10


def large_store(path, count, letters="abcdefghijklmnopqrstuvwxyz"):
    """Profiles with long descriptions, ten similar ones each, and twenty links out."""
    random = Random(0)
    vocabulary = ["".join(random.choices(letters, k=random.randint(3, 10))) for _ in range(5000)]

    def words(number, separator=" "):
        return separator.join(random.choices(vocabulary, k=number))

    leaves = [(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in range(TOP_CLUSTERS * CHILDREN)]
    leaves.sort()
    with store.writing(path) as db, store.transaction(db):

        def insert(table, **columns):
            db.execute(
                f"insert into {table} ({', '.join(columns)}) values ({', '.join('?' * len(columns))})",
                [*columns.values()],
            )

        for n in range(TOP_CLUSTERS + TOP_CLUSTERS * CHILDREN):
            top = n < TOP_CLUSTERS
            leaf = n * CHILDREN if top else n - TOP_CLUSTERS
            size = sum(len(range(part, count, len(leaves))) for part in range(leaf, leaf + (CHILDREN if top else 1)))
            texts = {name: words(10, ", ") for name in ("keywords", "descriptive", "discriminating")}
            figures = {name: random.random() for name in ("isim", "deviation", "esim")}
            tree = {"id": n + 1, "parent_id": None if top else leaf // CHILDREN + 1, "level": 1 if top else 2}
            place = dict(zip("xy", leaves[leaf], strict=True))
            insert("cluster", label=words(2), colour=n, size=size, **tree, **texts, **figures, **place)
        for n in range(count):
            site, leaf = f"company-number-{n}.test", n % len(leaves)
            x, y = (random.gauss(centre, 0.04) for centre in leaves[leaf])
            insert("site", id=n, name=site)
            insert(
                "imported_profile", key=site, name=words(3), description=words(120), url=f"http://{site}/", site=site
            )
            insert(
                "mapped_profile", id=n, key=site, x=x, y=y, phrases=words(12, ", "), pagerank=random.paretovariate(2)
            )
            insert("membership", profile_id=n, level=1, cluster_id=leaf // CHILDREN + 1)
            insert("membership", profile_id=n, level=2, cluster_id=TOP_CLUSTERS + leaf + 1)
            others = [other for other in random.sample(range(count), 21) if other != n]
            db.executemany("insert into site_link values (?, ?, 1)", [(n, other) for other in others[:20]])
            db.executemany(
                "insert into similarity (profile_id, rank, other_id, score, content, link, cocitation, common_citers,"
                " shared_phrases) values (?, ?, ?, 0.5, 0.5, 0, 0, 0, ?)",
                [(n, rank, other, words(4, ", ")) for rank, other in enumerate(others[:10], 1)],
            )
    return path


def imported_store(path, rows):
    """Profiles without a map, from {name: columns}. They rank in this order."""
    with store.writing(path) as db, store.transaction(db):
        db.executemany(
            "insert into imported_profile (key, name, description, attributes) values (?, ?, '', ?)",
            [(f"k{n}", name, json.dumps(columns)) for n, (name, columns) in enumerate(rows.items())],
        )
    return path
