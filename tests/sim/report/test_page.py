"""The report: one page that draws its plots with nothing to fetch."""

import html
import json
import os
import re
import subprocess
from dataclasses import replace

import pytest

from stormgen.jobs.sim import prepare
from stormgen.project.project import Project
from stormgen.sim.engine.plant import Diagnosis
from stormgen.sim.report.page import report_page
from tests.installed import CHROMIUM_FLAGS
from tests.sim.rockets import own

MARKUP = "<b>ロケット & co</b>"

BEFORE = """<script>
const faults = [];
addEventListener("error", event => faults.push(event.message));
addEventListener("unhandledrejection", event => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", event => faults.push(event.blockedURI));
</script>"""
AFTER = """<script>
addEventListener("load", async () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const click = async element => {
    element.dispatchEvent(new MouseEvent("click", {bubbles: true}));
    await new Promise(done => setTimeout(done, 300));
  };
  const shown = () => controls.data.findIndex(trace => trace.visible);
  const first = shown();
  await click(all(".updatemenu-header")[0]);
  await click(all(".updatemenu-dropdown-button")[1]);
  document.body.textContent = "SEEN" + JSON.stringify({
    faults,
    texts: all("h1, .fault p").map(element => element.textContent),
    canvases: all("#paths .gl-container canvas").length > 0,
    markers: all("#misses .subplot.x2y2 .point").length,
    lines: all("#controls .scatterlayer .js-line").length,
    menu: [first, shown()],
  }) + "SEEN";
});
</script>"""


def test_it_works_in_a_browser(tmp_path, chromium):
    setup = own(tmp_path)
    setup = replace(setup, script=replace(setup.script, name=MARKUP))
    page = report_page(setup, setup.fly(6), [Diagnosis("nan", MARKUP, MARKUP)])
    path = tmp_path / "report.html"
    path.write_bytes((page.replace("<title>", BEFORE + "<title>", 1) + AFTER).encode())

    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [chromium, "--headless", *CHROMIUM_FLAGS, *as_root]
    command += [f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--virtual-time-budget=3000", "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert json.loads(html.unescape(re.search(r"<body>SEEN(.*)SEEN", dom)[1])) == {
        "faults": [],
        "texts": [MARKUP, f"{MARKUP}.", f"Fix: {MARKUP}"],
        "canvases": True,
        "markers": 6,
        "lines": 5,  # two fins and three rates
        "menu": [0, 5],
    }


@pytest.mark.parametrize(("name", "axis"), [("planar-pn", "north (m)"), ("pid", "process")])
def test_the_other_plants_have_their_own_plots(tmp_path, name, axis):
    setup = prepare(name, overrides={"scenario.time_limit": 1}, project=Project(tmp_path))
    page = report_page(setup, setup.fly(2), [])
    assert f'"text":"{axis}"' in page and "altitude (m)" not in page
