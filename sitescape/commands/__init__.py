"""One module a command, each with a `command` that parses arguments, calls one function and prints.

`--help` imports them all, so heavy imports stay inside the functions.
"""
