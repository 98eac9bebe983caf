import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.sources.redaction import redact_message
from tests.sources.services import KEY, as_json, serve, serve_mock, task_reply
from tests.web import page


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("ada.o'neil+seo@firm.example has no credit", "[e-mail address] has no credit"),
        ("login=ada%40firm.example", "login=[e-mail address]"),
        ("too many requests from 203.0.113.9.", "too many requests from [IP address]."),
        ("bad key login:s3cr3t/+key, or s3cr3t%2F%2Bkey", "bad key [key], or [key]"),
        ("key tvly-dev-Ab****9z of 0f8fad5b-d9cb-469f-a165-70867728950e", "key [key] of [key]"),
        ("use 9f86d081884c7d659a2feaa0c55ad015 instead", "use [key] instead"),
        ("see https://api.example/usage?token=abc&day=1", "see https://api.example/usage?day=1"),
        ("code 40202: limit of 2,000 until 2027-01-02 12:30:00 (v2.3)", None),
        ("cirrussearch-too-busy-error in cc-main-2025-26-dec-jan-feb-domain-edges.txt.gz", None),
    ],
)
def test_messages(message, expected):
    assert redact_message(message, [KEY, ""]) == (expected or message)


@given(
    st.ip_addresses().filter(int),
    st.sampled_from(["from {} today", "IP:{}", "({})", "[{}]:443", "{}: denied", "is {}."]),
)
def test_any_ip_address_is_removed(address, template):
    assert redact_message(template.format(address), []) == template.format("[IP address]")


def test_nothing_that_is_handed_on_identifies_the_account(project, web, monkeypatch):
    monkeypatch.setenv("SITESCAPE_DATAFORSEO_KEY", "ada@firm.example:s3cr3t")
    serve(web, "dataforseo", task_reply(40207, "ada@firm.example (s3cr3t) has not listed 203.0.113.9"))
    serve(web, "tavily", as_json({"detail": {"error": "2001:db8::7 is over the limit of bob@firm.example"}}, 432))
    failed = project.run("search", "solar", "--source", "dataforseo,tavily", status=1)
    assert "[e-mail address] ([key]) has not listed [IP address]" in failed.stderr
    serve_mock(web, "searxng", ["a"])
    web.pages["http://a.test/"] = page("A", "Solar panels.")
    done = project.run("search", "solar", "--source", "dataforseo,tavily,searxng", "--delay", 0)
    assert len(project.column("select problem from inquiries where problem like '%[IP address]%'")) == 2
    everything = (failed.stderr + done.stderr).encode() + b"".join(f.read_bytes() for f in project.folder.iterdir())
    assert [text for text in (b"@firm.example", b"s3cr3t", b"203.0.113", b"2001:db8") if text in everything] == []
