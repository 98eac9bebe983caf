"""All input limits. docs/limits.md says what happens when each is exceeded."""

MB = 1_000_000

BODY_BYTES = 20 * MB
DECOMPRESSED_BYTES = 20 * MB
PDF_BYTES = 20 * MB
PDF_PAGES = 500
SITEMAP_BYTES = 53 * MB  # the sitemap protocol allows 50 MiB
SITEMAP_URLS = 50_000
ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
NESTING_DEPTH = 5_000
PAGE_TAGS = 500_000
PAGE_LINKS = 50_000
URL_LENGTH = 4_096
REDIRECTS = 10
TRUNCATED_TRIES = 3  # in one run
ABSENT_REFRESHES = 3  # a site that is missing or parked this often is gone
FETCH_SECONDS = 30
SILENCE_SECONDS = 15
SOURCE_SECONDS = 150  # a live search can take two minutes, and is billed even if the client has given up
OUTAGE_SECONDS = 120
HEADER_BYTES = 256 * 1024  # of one response, as in Chromium
CERTIFICATE_BYTES = 1 * MB
BYTES_IN_FLIGHT = 64 * MB  # of large bodies, between the socket and the store
PARSE_SECONDS = 30
PARSER_BYTES = 1_500 * MB  # of memory, for one parser process

RENDER_SECONDS = 20
RENDER_POLITE_SECONDS = 120  # with the waits that a Crawl-delay asks for
RENDER_MEMORY_BYTES = 1_000 * MB  # for one tab's process
RENDER_REQUESTS = 200  # of one page
RENDER_BYTES = 50 * MB  # that one page loads, decompressed
RENDER_TABS = 8
SCRIPT_CACHE_BYTES = 200 * MB

TABLE_BYTES = 2_000 * MB
WORKBOOK_BYTES = 1_000 * MB  # unzipped
HTML_TABLE_BYTES = 100 * MB  # a web page that is named as a workbook
ARCHIVE_EXPANSION = 1_100  # times its size that a web archive may unpack to; gzip alone reaches 1,032
SHEET_MEMORY_BYTES = 200 * MB  # to load one sheet, plus the next times the workbook's unzipped size
SHEET_MEMORY_FACTOR = 20
UPLOAD_BYTES = 20 * MB  # a seed file given to the workbench
CELL_CHARACTERS = 1_000_000
QUERY_CHARACTERS = 300  # Wikipedia's limit, the lowest among the sources
MAX_CLASSES = 500
MAX_GROUPS = 200
MAX_NAMES_PER_SOURCE = 2_000
ONTOLOGY_BYTES = 100 * MB
DENSE_PROFILES = 5_000  # for methods that need an n-by-n matrix
UNDO_STEPS = 200  # review commands that can be undone
