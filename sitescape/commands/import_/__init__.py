from sitescape.cli import Folder

command = Folder(__name__, name="import", help="Bring profiles, backlinks or a web archive into the store.")
