"""The explorer as the output of a notebook's cell."""

import gzip
from base64 import b64encode
from html import escape
from pathlib import Path

_HEIGHT = 720  # pixels
# The page is compressed, since the notebook's file holds it. It is opened as a blob, because in a `srcdoc` page
# a link to `#view` would lead to the notebook's own address.
_LOADER = """<!doctype html><p>Loading the map…</p><script>
const bytes = Uint8Array.from(atob("%s"), character => character.charCodeAt(0));
new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob()
  .then(page => location.replace(URL.createObjectURL(new Blob([page], {type: "text/html"}))));
</script>"""
# Without allow-same-origin, nothing in the frame can reach the notebook, its cookies or its kernel.
_SANDBOX = "allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox"


def framed(report: Path) -> str:
    loader = _LOADER % b64encode(gzip.compress(report.read_bytes(), compresslevel=6, mtime=0)).decode()
    style = f"width: 100%; height: {_HEIGHT}px; border: 1px solid #ccc"
    return f'<iframe title="Sitescape" sandbox="{_SANDBOX}" style="{style}" srcdoc="{escape(loader)}"></iframe>'
