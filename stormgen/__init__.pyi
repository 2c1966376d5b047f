"""The public API."""

from .base.errors import StormgenError as StormgenError
from .base.game import Composite as Composite
from .jobs.api import export_script as export_script
from .jobs.api import inject_script as inject_script
from .jobs.api import minify_file as minify_file
from .jobs.api import minify_text as minify_text
from .jobs.api import spawn as spawn
from .jobs.build import Built as Built
from .jobs.build import build_script as build_script
from .jobs.check import Checked as Checked
from .jobs.check import check_all as check_all
from .jobs.run.microcontroller import Microcontroller as Microcontroller
from .jobs.sim import fly_script as fly_script
from .jobs.size import measure_sizes as measure_sizes
from .jobs.tune import tune_script as tune_script
from .monitor.picture import Picture as Picture
from .project.project import Project as Project
from .project.project import load_project as load_project
from .project.project import load_script as load_script
from .project.script import Script as Script
from .sandbox import Call as Call
from .sandbox import Sandbox as Sandbox
from .sandbox import ScriptError as ScriptError
from .sandbox.controller import Controller as Controller
from .saves.scripts import read_saved as read_saved
from .sim.engine.results import Results as Results
from .sim.engine.settings import Airframe as Airframe
from .sim.engine.settings import Scenario as Scenario
from .verify.minify import Minified as Minified

__version__: str
