"""One module for each command. Its `command` parses arguments, calls one function of `sitescape` and prints.

They import nothing heavy at the top, so that their help is quick: `sitescape.NAME` loads a function when it is called.
"""

# What `sitescape --help` lists, without importing any command. One that is missing here is listed last, under "Other".
SECTIONS = {
    "Start here": {
        "demo": "Crawl and map a small made-up market, offline.",
        "run": "Crawl, map and report in one step.",
        "serve": "Open the workbench: crawl, review and map in a browser.",
    },
    "Collect": {
        "crawl": "Crawl from seeds, or resume a crawl.",
        "search": "Search several sources at once, and fetch the results.",
        "backlinks": "Collect and verify the pages that link to sites.",
        "import": "Import profiles, backlinks or a web archive.",
    },
    "Check and correct": {
        "status": "Show the last run and the outcome of each seed.",
        "explain": "Show why a URL is relevant, and how it was reached.",
        "review": "Accept, reject, tag, merge and split sites.",
        "rename": "Give a cluster a name that later maps keep.",
    },
    "Analyse": {
        "map": "Group the companies into clusters, and lay out a map.",
        "companies": "List the companies, with their names and contact points.",
        "similar": "List the companies most like examples or words.",
        "classify": "Classify pages or companies into your own classes.",
        "stakeholders": "Find a company's customers, partners and other parties.",
        "groups": "Group people by the keywords near their names.",
        "concepts": "Pick the key concepts of an ontology or of the clusters.",
        "changes": "Show what the latest refresh found.",
    },
    "Get results": {
        "report": "Write the explorer, as one offline HTML file.",
        "export": "Write a view, a graph or the taxonomy to a file.",
        "markdown": "Print the main content of stored pages as Markdown.",
        "find": "Search the text of the pages and profiles.",
        "sql": "Run a read-only SQL query.",
    },
    "Maintain": {
        "schedule": "Run commands on a schedule.",
        "extract": "Extract stored pages again, without fetching.",
        "model": "Download the language models ahead of use.",
    },
}
