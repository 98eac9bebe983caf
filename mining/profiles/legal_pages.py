"""Recognises the legal and login pages that any site has, which say nothing about its business."""

import re

from mining.companies.pages import TITLE_SEPARATOR

_NAMES = (
    r"privacy( policy| notice| statement)?|cookies? (policy|notice|settings)|terms( of \w+| (and|&) conditions)?",
    r"legals?|legal notices?|imprint|disclaimer|acceptable use policy|licen[cs]e agreement|log ?in|sign (in|up)|cart",
    r"impressum( .*)?|datenschutz(erkl(ä|ae)rung|hinweise?|richtlinie|bestimmungen|informationen?)?|agb",
    r"allgemeine geschäftsbedingungen|nutzungsbedingungen|widerrufs(recht|belehrung)|cookie-richtlinie( \(\w+\))?",
    r"mentions légales|politique de (confidentialité|cookies)|conditions générales( .*)?|cg[uv]",
    r"aviso (legal|de privacidad)|pol[ií]tica de (privacidade?|cookies)|términos y condiciones|termos de uso",
    r"note legali|informativa (sulla )?privacy|termini e condizioni|privacy(beleid|verklaring)|algemene voorwaarden",
    r"プライバシーポリシー|個人情報保護方針|利用規約|特定商取引\w*|隐私政策",
)
_NAME = re.compile("|".join(_NAMES), re.I)


def is_legal_or_login(title: str, headings: str) -> bool:
    """By any part of the title, since the site's name may come first, or else by the first heading."""
    labels = [*TITLE_SEPARATOR.split(title), headings.partition("\n")[0]]
    return any(_NAME.fullmatch(label.strip()) for label in labels)
