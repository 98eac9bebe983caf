"""Each command has a function with the same parameters and defaults."""

import inspect
from pathlib import Path

import click
import pytest

import sitescape
from tests.api.functions import FUNCTIONS
from tests.manual.test_manual import commands

COMMANDS = {
    "schedule" if path == ("schedule", "list") else "_".join(path): command
    for path, command in commands()
    if not isinstance(command, click.Group) or command.invoke_without_command
}
PRINTING_OPTIONS = {"format_", "verbose"}
CALLBACKS = {"progress", "on_crawled", "on_step", "on_finished"}
COMMAND_ONLY = {
    "changes": {"all_"},  # it only lengthens the printed digest; the function returns every finding
    "search": {"file"},  # --queries FILE; the parameter `queries` takes a file too
}
FUNCTION_ONLY = {
    "sql": {"parameters"},
    "status": {"command"},
}
OTHER_DEFAULTS = {
    "review": {"limit": (50, None)},  # the command prints the first rows; the function returns all
}


def parameters(name):
    return inspect.signature(getattr(sitescape, name)).parameters


def command_defaults(name):
    """By parameter name. Positional arguments are matched by order, since a command line does not name them."""
    command = COMMANDS[name]
    arguments = [argument.name for argument in command.params if isinstance(argument, click.Argument)]
    renamed = dict(zip(arguments, [key for key in parameters(name) if key != "db"], strict=False))
    parsed = command.make_context(name, [], resilient_parsing=True).params
    return {renamed.get(key, key): default for key, default in parsed.items()}


def comparable(default):
    """None, () and False all mean that an option is not given."""
    if default is None or default is False or default == ():
        return None
    return str(default) if isinstance(default, Path) else default


def test_every_command_has_a_function_and_every_function_a_command():
    assert sorted([*COMMANDS, "query", "dataframe"]) == sorted(FUNCTIONS)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_parameters_are_named_and_typed(name):
    signature = inspect.signature(getattr(sitescape, name))
    assert signature.return_annotation is not signature.empty
    for parameter in signature.parameters.values():
        assert parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL), parameter
        assert parameter.annotation is not parameter.empty, parameter


@pytest.mark.parametrize("name", COMMANDS)
def test_a_function_has_the_options_of_its_command(name):
    options = command_defaults(name).keys() - PRINTING_OPTIONS
    function_parameters = parameters(name).keys() - CALLBACKS
    assert options - function_parameters == COMMAND_ONLY.get(name, set())
    assert function_parameters - options == FUNCTION_ONLY.get(name, set())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_function_has_the_defaults_of_its_command(name):
    given = command_defaults(name)
    differing = {
        key: (given[key], parameter.default)
        for key, parameter in parameters(name).items()
        if key in given
        and comparable(given[key]) != comparable(None if parameter.default is parameter.empty else parameter.default)
    }
    assert differing == OTHER_DEFAULTS.get(name, {})


def test_run_has_the_parameters_of_crawl_map_and_report():
    combined = {**parameters("crawl"), **parameters("map"), **parameters("report")}
    defaults = {name: parameter.default for name, parameter in parameters("run").items() if name != "on_crawled"}
    assert defaults == {name: parameter.default for name, parameter in combined.items()}
