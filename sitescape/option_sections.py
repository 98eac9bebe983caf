"""Lists the many options of `crawl`, `run` and `map` by job in their help."""

import click

# An option that is missing here joins the section of the one that is declared before it.
_SECTIONS = {
    "Seeds": "--query --source --hubs --profiles --url-column",
    "Topic": "--topic --not-topic --like --unlike --strategy",
    "What to fetch": "--scope --include --exclude --language --depth --render",
    "Budget": "--max-pages --max-site-pages --max-time",
    "Map": "--clusters --min-relevance --label-language --classes --fresh",
    "Report": "--out --title --column",
    "Refreshing": "--refresh --keep-versions",
    "Speed and politeness": "--delay --concurrency --site-concurrency --patience --cluster",
    "Logins": "--header --cookie --login",
    "Your own code": "--field --pipeline --spider --set",
    "Map algorithms": "--method --layout --alpha --beta --random-state",
    "General": "--reset --db --help",
}


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        titles = {name: title for title, names in _SECTIONS.items() for name in names.split()}
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in _SECTIONS}
        title = "General"
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                title = titles.get(max(option.opts, key=len), title)
                sections[title].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=26)
