from tldextract import TLDExtract

from storage.web.suffixes import rules, suffix_labels


def test_suffixes_are_those_of_tldextract():
    extract = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    assert rules() == set(extract.tlds)
    for rule in [*rules(), "unlisted", "xn--0"]:
        labels = rule.lstrip("!").replace("*", "any").split(".")
        name = ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
        for host in (name, f"a.{name}", f"b.a.{name}", f"a.{name.partition('.')[2] or 'com'}"):
            assert suffix_labels(host) == extract(host).suffix.count(".") + 1, host
