"""`stormgen preview` as a whole: one real process, and its page in a real browser."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import stormgen
from tests.circuit.saved import block, microcontroller
from tests.installed import CHROMIUM_FLAGS
from tests.projects import write
from tests.running import stormgen as command

PATIENCE = 60  # seconds, on a busy machine
MARKUP = "<img src=x onerror=alert(1)>"
PROJECT = """[scripts.pad]
source = "pad.lua"
screen = "2x1"
inputs = { speed = 7 }
outputs = { scaled = 1 }
properties = { Gain = 2 }
"""
PAD = f"""gain, get = property.getNumber("Gain"), input.getNumber
debug.log("{MARKUP}")
function onTick()
  output.setNumber(1, gain * input.getNumber(7))
  for n = 1, 2 do
    if input.getBool(n) then x, y, touch = get(2 * n + 1), get(2 * n + 2), n end
    output.setBool(n, input.getBool(n))
  end
end
function onDraw()
  if x then screen.setColor(255, 0, 255 * (touch - 1)) screen.drawRectF(x, y, 1, 1) end
end
"""


class Server:
    def __init__(self, folder, *options, name="pad"):
        self.folder = folder
        write(folder, {"stormgen.toml": PROJECT, "pad.lua": PAD})
        self.process = subprocess.Popen(
            [sys.executable, "-m", "stormgen", "preview", name, "--no-open", *options],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(Path(stormgen.__file__).parents[1])},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.url = self.process.stdout.readline().strip()
        self.port = urlsplit(self.url).port

    def save(self, text):
        write(self.folder, {"pad.lua": text})

    def status(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    def end(self):
        """Gives the exit code and the messages. Windows cannot send Ctrl-C to one child."""
        if os.name == "nt":
            server = psutil.Process(self.process.pid)
            server.suspend()  # or it may start a worker that is not listed, and holds the pipes
            for each in (*server.children(recursive=True), server):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        else:
            self.process.send_signal(signal.SIGINT)
        messages = self.process.communicate(timeout=PATIENCE)[1]
        return self.process.returncode, messages


@pytest.fixture
def server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        started = Server(tmp_path, "--port", str(taken.getsockname()[1]))
    yield started
    status, messages = started.end()
    assert status == 0 or os.name == "nt"
    assert messages == "the preview is at that address; Ctrl-C stops it\n"


@pytest.fixture
def page(chromium, server):
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        context = browser.new_context(
            permissions=["clipboard-read", "clipboard-write"], device_scale_factor=1.25
        )
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message))
        page.goto(server.url)
        yield page
        browser.close()
    assert faults == []


def output(page, name):
    return page.locator("#outputs .row", has_text=name).locator(".value")


def expect_pixel(page, x, y, colour):
    read = f"document.querySelector('#stage canvas').getContext('2d').getImageData({x}, {y}, 1, 1)"
    page.wait_for_function(f"() => String({read}.data) === '{colour},255'", timeout=1000 * PATIENCE)


def test_a_session_in_the_browser(server, page):
    """One story, as starting a browser takes longer than all of its steps."""
    use_the_controls(page)
    touch_the_monitor(page)
    use_the_clock(page)
    take_the_results(server, page)
    break_it_and_mend_it(server, page)

    page.set_viewport_size({"width": 360, "height": 640})
    page.get_by_role("button", name="9x5").click(modifiers=["Shift"])
    expect(page.locator("#stage canvas")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_microcontroller_in_the_browser(tmp_path, page):
    def save(gain):
        blocks = [block(2, 34, n="Gain", numbers={"v": gain}), block(3, 8, 1, 2)]
        parts = [(1, MARKUP, "number")], blocks, [("Scaled", "number", 3)]
        write(tmp_path, {"Loop.xml": microcontroller(*parts)})

    save(gain=2)
    second = Server(tmp_path, "--port", "0", name="Loop.xml")
    try:
        page.goto(second.url)
        page.get_by_role("spinbutton", name=MARKUP).fill("21")
        expect(output(page, "Scaled")).to_have_text("42")
        save(gain=3)
        expect(output(page, "Scaled")).to_have_text("63")
        page.goto("about:blank")
    finally:
        second.end()


def use_the_controls(page):
    expect(page.locator("#log")).to_contain_text(MARKUP)
    page.get_by_role("spinbutton", name="speed").fill("21")
    expect(output(page, "scaled")).to_have_text("42")
    page.get_by_role("spinbutton", name="Gain").fill("3")
    expect(output(page, "scaled")).to_have_text("63")
    page.reload()
    expect(page.get_by_role("spinbutton", name="speed")).to_have_value("21")


def touch_the_monitor(page):
    monitor = page.get_by_label("Monitor 2x1")
    zoom = monitor.bounding_box()["width"] / 64
    assert zoom * 1.25 == pytest.approx(round(zoom * 1.25), abs=0.01)  # whole pixels of the display
    monitor.click(position={"x": 10.5 * zoom, "y": 5.5 * zoom})
    expect_pixel(page, 10, 5, "255,0,0")
    monitor.click(position={"x": 63.5 * zoom, "y": 31.5 * zoom}, button="right")
    expect_pixel(page, 63, 31, "255,0,255")
    page.keyboard.press("ArrowLeft")
    page.keyboard.down("Enter")
    expect(output(page, "boolean 1")).to_have_text("on")
    page.keyboard.up("Enter")
    expect(output(page, "boolean 1")).to_have_text("off")
    expect_pixel(page, 62, 31, "255,0,0")

    for size in ("1x1", "2x1"):  # a picture that stands still is there again
        page.get_by_role("button", name=size).click()
        expect(page.get_by_label(f"Monitor {size}")).to_be_visible()
    expect_pixel(page, 62, 31, "255,0,0")


def take_the_results(server, page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save PNG").click()
    with Image.open(download.value.path()) as image:
        assert (image.size, download.value.suggested_filename) == ((256, 128), "pad-2x1.png")

    built = command("build", server.folder / "pad.lua", "-o", "-").stdout
    expect(page.locator("#size")).to_contain_text(f"{len(built)} of 8,192")
    page.get_by_role("button", name="Copy minified").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == built.splitlines()


def use_the_clock(page):
    page.keyboard.press("p")
    expect(page.locator("#status")).to_have_text("Paused")
    page.get_by_role("button", name="Respawn").click()
    expect(page.locator("#clock")).to_contain_text("tick 1 ")
    expect_pixel(page, 62, 31, "0,0,0")
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#clock")).to_contain_text("tick 2 ")
    page.get_by_role("button", name="Resume").click()


def break_it_and_mend_it(server, page):
    line_at_fault = page.locator("#error .at-fault")
    server.save(PAD.replace("function onTick()", f"function onTick( -- {MARKUP}"))
    expect(page.locator("#error-lines")).to_contain_text(MARKUP)
    expect(page.locator("#copy")).to_be_disabled()

    server.save(PAD.replace("if x then", "while true do end if x then"))
    expect(page.locator("#error-message")).to_have_text("onDraw runs for too long")
    expect(page.locator("#error-place")).to_have_text("pad.lua:11")
    expect(line_at_fault).to_contain_text("while true do end")

    server.save(
        PAD.replace("gain *", "-gain *").replace(
            "if x then", "screen.drawText(60, 0, 88) if x then"
        )
    )
    expect(output(page, "scaled")).to_have_text("-63")
    expect(page.locator("#error")).to_be_hidden()
    expect(page.locator("#findings")).to_contain_text("pad.lua:11 warning [text-off-screen]")
    expect(page.locator("#copy")).to_be_enabled()
    assert page.locator("img").count() == 0


def test_only_its_own_page_is_answered(server):
    assert server.status("/") == server.status("/", Host=f"localhost:{server.port}") == 200
    assert server.status("/", Host=f"example.com:{server.port}") == 403
    assert server.status("/", Origin="http://example.com") == 403
    for path in ("/pad.lua", "/../server.py", "/..%2fserver.py", "/picture/..%5cpad.lua"):
        assert server.status(path) == 404

    live = f"ws://127.0.0.1:{server.port}/live"
    for origin in ("http://example.com", "null", f"http://127.0.0.1:{server.port + 1}"):
        with pytest.raises(InvalidStatus, match="403"):
            connect(live, origin=origin, proxy=None)
    with connect(live, origin=server.url.rstrip("/"), proxy=None) as page:
        page.send('{"command": "show", "screen": "7x7"}')
        page.send('{"command": "open"}')
        with pytest.raises(ConnectionClosed, match="1003"):
            while True:
                page.recv(PATIENCE)


def test_a_save_in_a_subfolder_reaches_the_page(server):
    with connect(f"ws://127.0.0.1:{server.port}/live", proxy=None) as page:
        for word in ("new folder", "saved again"):
            write(server.folder, {"ライブラリ/deep/kit.lua": f'debug.log("{word}")'})
            if word == "new folder":
                server.save('require("ライブラリ.deep.kit") function onTick() end')
            deadline = time.monotonic() + PATIENCE
            while word not in str(page.recv(PATIENCE)):
                assert time.monotonic() < deadline


def test_an_unknown_name_starts_no_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "there is no file none.lua" in command("preview", "none.lua", status=1).stderr
