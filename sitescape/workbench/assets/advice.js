// The store's messages name commands and options. This gives the workbench's buttons and fields in their place.

const WORKBENCH_WORDS = {
  "Run `sitescape crawl` again": "Resume the crawl",
  "run `sitescape crawl` again": "resume the crawl",
  "separate the two with `sitescape review split`": "choose the seed and press Split",
  "drop it with `sitescape review reject`": "choose it and press Reject",
  "use `sitescape review reject`": "choose the seed and press Reject",
  "with `sitescape import profiles`": "with the command `sitescape import profiles`",
  "Change or --reset the options --include, --exclude and --language, and crawl again":
    "Change “Languages”, or the command's `--include` and `--exclude`, and resume the crawl",
  "run `sitescape map`": "press Map",
  " (--max-pages)": "",
  "--max-pages": "“Pages in all”",
  "--max-site-pages": "“Pages a site”",
};

export const inWorkbenchWords = (text) =>
  Object.entries(WORKBENCH_WORDS).reduce((said, pair) => said.replaceAll(...pair), text);
