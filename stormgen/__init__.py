"""Generate, minify and verify microcontroller Lua for the game Stormworks.

The names below are the public API. Each is imported on first use, so this import costs nothing.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # type checkers take it as true, and `typing` need not be imported

if TYPE_CHECKING:
    from stormgen.base.errors import StormgenError
    from stormgen.jobs.api import export_script, inject_script, minify_file, minify_text, spawn
    from stormgen.jobs.build import Built, build_script
    from stormgen.jobs.check import Checked, check_all
    from stormgen.jobs.sim import fly_script
    from stormgen.jobs.size import measure_sizes
    from stormgen.jobs.tune import tune_script
    from stormgen.project.project import Project, load_project, load_script
    from stormgen.project.script import Script
    from stormgen.sandbox import Call, Sandbox, ScriptError
    from stormgen.sandbox.controller import Controller
    from stormgen.saves.scripts import read_saved
    from stormgen.sim.engine.results import Results
    from stormgen.sim.engine.settings import Airframe, Scenario
    from stormgen.verify.minify import Minified
else:
    _MODULES = {
        "jobs.api": "export_script inject_script minify_file minify_text spawn",
        "jobs.build": "Built build_script",
        "jobs.check": "Checked check_all",
        "sandbox.controller": "Controller",
        "base.errors": "StormgenError",
        "verify.minify": "Minified",
        "project.project": "Project load_project load_script",
        "sandbox": "Call Sandbox ScriptError",
        "saves.scripts": "read_saved",
        "project.script": "Script",
        "jobs.sim": "fly_script",
        "sim.engine.results": "Results",
        "sim.engine.settings": "Airframe Scenario",
        "jobs.tune": "tune_script",
        "jobs.size": "measure_sizes",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Airframe",
    "Built",
    "Call",
    "Checked",
    "Controller",
    "Minified",
    "Project",
    "Results",
    "Sandbox",
    "Scenario",
    "Script",
    "ScriptError",
    "StormgenError",
    "build_script",
    "check_all",
    "export_script",
    "fly_script",
    "inject_script",
    "load_project",
    "load_script",
    "measure_sizes",
    "minify_file",
    "minify_text",
    "read_saved",
    "spawn",
    "tune_script",
]
