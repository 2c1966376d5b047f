"""`stormgen templates`: list the templates, or one's parameters and wiring."""

from typing import Any

import click

from stormgen.base.errors import StormgenError, suggest
from stormgen.base.toml_file import spelt
from stormgen.cli.options import set_option
from stormgen.cli.tables import table, wiring_tables
from stormgen.project.project import Project, load_project
from stormgen.project.script import Script
from stormgen.templating.manifest import Template
from stormgen.templating.params import allowed


@click.command("templates")
@click.argument("name", required=False)
@set_option
def command(name: str | None, overrides: dict[str, Any]) -> None:
    """List the templates and presets, or the parameters and wiring of the one named.

    NAME may also be a script of the project. With --set, it shows the wiring that would result.
    """
    project = load_project()
    if name is None:
        if overrides:
            raise click.UsageError("--set needs a NAME")
        click.echo(_listing(project))
        click.echo("\n`stormgen templates NAME` shows parameters and wiring.", err=True)
        return
    script = project.script(name, overrides)
    if script.template is None:
        hint = suggest(name, project.catalog.names())
        raise StormgenError(f"'{name}' is not made from a template", hint=hint)
    click.echo("\n\n".join(_details(script, script.template)))


def _listing(project: Project) -> str:
    rows = []
    for template in project.catalog:
        rows.append((template.name, "template", template.description))
        kind = f"preset of {template.name}"
        rows += [(name, kind, preset.description) for name, preset in template.presets.items()]
    return table(("Name", "Kind", "Description"), rows)


def _details(script: Script, template: Template) -> list[str]:
    params = [
        (name, spelt(script.params[name]), allowed(param), _meaning(param.help, param.when))
        for name, param in template.params.items()
    ]
    presets = [
        (name, ", ".join(f"{key}={spelt(value)}" for key, value in preset.params.items()))
        for name, preset in template.presets.items()
    ]
    unused = [
        (f"{side}.{name}", f"{spec.kind} {spec.channel}", _meaning(spec.help, spec.when))
        for side, specs, used in (
            ("inputs", template.inputs, script.wiring.inputs),
            ("outputs", template.outputs, script.wiring.outputs),
        )
        for name, spec in specs.items()
        if name not in {signal.name for signal in used}
    ]

    def section(title: str, headers: tuple[str, ...], rows: list[Any]) -> list[str]:
        return [f"{title}:\n{table(headers, rows)}"] if rows else []

    preset = template.presets.get(script.name)
    return [
        f"{script.name}: {(preset or template).description}",
        *section("Parameters", ("Name", "Value", "Takes", "Meaning"), params),
        *wiring_tables(script.wiring),
        *section("Signals of other settings", ("Signal", "Channel", "Meaning"), unused),
        *section("Presets", ("Name", "Parameters"), presets),
    ]


def _meaning(text: str, when: str) -> str:
    return f"{text} [when {when}]".strip() if when else text
