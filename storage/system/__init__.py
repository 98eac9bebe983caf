"""All that differs between Windows and other systems. Both modules define the same names, described in `posix`."""

import sys

if sys.platform == "win32":
    from storage.system import windows as system
else:
    from storage.system import posix as system

__all__ = ["system"]
