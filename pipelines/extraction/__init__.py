"""From the bytes of a response to its `Content`, in parser processes. `body.extract` is the entry point."""
