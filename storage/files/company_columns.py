"""The headings under which CRMs and company databases export a company's name, description and website."""

from storage.files.addresses import is_addresses
from storage.files.columns import Column
from storage.redaction import redact

_NAMES = (
    *("company", "company name", "organization", "organisation"),
    *("organization name", "organisation name", "account name", "companies", "company name latin alphabet"),
    *("business name", "legal name", "firm", "firma", "firmenname", "unternehmen", "entreprise", "société", "empresa"),
    *("会社名", "企業名", "title"),  # last, since beside a company's name it is a person's job title
)
_DESCRIPTIONS = (
    *("summary", "about", "profile", "text", "business description"),
    *("company description", "organization description", "account description", "full description"),
    *("long description", "short description", "trade description (english)", "full overview", "overview"),
    *("trade description (original language)", "trade description in original language", "description and history"),
    *("about us", "seo description", "tagline", "products & services", "beschreibung", "descripción"),
)
WEBSITES = (
    *("website", "websites", "homepage", "website url", "website address", "company website", "organization website"),
    *("homepage url", "web address", "company domain name", "company domain", "primary domain", "domain name"),
    *("webseite", "site web", "sitio web"),
)

NAME = Column(
    "name",
    _NAMES,
    pattern=r"^(?!.*\b(owner|parent|contact|investor|url|id)\b).*\b(company|organi[sz]ation|account|firm) name\b",
    option="--name-column",
)
DESCRIPTION = Column(
    "description",
    _DESCRIPTIONS,
    pattern=r"^(?!.*\b(nace|naics|sic|code|job|deal|round)\b).*\b(description|overview|summary|about|pitch)\b",
    has_fallbacks=True,
    option="--description-column",
)


def website_column(name: str, *headings: str, required: bool = True, option: str | None = None) -> Column:
    """A column of companies' websites, under these headings or else under those that exports use."""
    return Column(
        name,
        (*headings, *WEBSITES),
        required,
        recognises=lambda cell: is_addresses(redact(cell)),
        pattern=r"^(?!.*\b(logo|image|e?mail|parent|investor|owner)\b).*\b(web ?sites?|home ?page|domains?|www)\b",
        has_fallbacks=True,
        is_website=True,
        option=option,
    )
