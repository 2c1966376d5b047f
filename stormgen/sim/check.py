"""Checking a project's settings for the simulator without flying anything."""

from stormgen.project.project import Project
from stormgen.project.script import Script


def check_settings(project: Project, script: Script) -> None:
    """Raise StormgenError at a wrong airframe or scenario, or at a name that stands for none."""
    if project.airframes or project.scenarios or script.plant or script.airframe or script.scenario:
        from stormgen.sim.catalog import conditions_of  # numpy is slow to import

        conditions_of(project, script)
