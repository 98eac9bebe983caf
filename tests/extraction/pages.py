"""Small documents to extract from."""

import random

from pipelines.extraction.body import extract

URL = "http://acme.test/en/about"
STORY = "Acme builds pumps for mines and water works in forty countries. " * 20


def page(html, url=URL, content_type="text/html; charset=utf-8", **options):
    return extract(url, html.encode() if isinstance(html, str) else html, content_type, **options)


def sentences(count, seed=0):
    generator = random.Random(seed)
    return [" ".join(f"w{generator.randrange(9999)}" for _ in range(12)) + "." for _ in range(count)]


def pdf(lines, link=None, title="Annual report"):
    """A PDF with one line of text a page; `link` makes the first page's line clickable."""
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(lines)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(lines)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Title({title})>>",
    ]
    for n, line in enumerate(lines):
        action = f"/Annots[<</Subtype/Link/Rect[40 690 560 720]/A<</S/URI/URI({link})>>>>]" if link and not n else ""
        stream = f"BT /F 12 Tf 50 700 Td ({line}) Tj ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {6 + 2 * n} 0 R{action}>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()
