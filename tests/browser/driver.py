"""Starting the app on loopback, and using it in Chromium as a visitor would."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
WEBGL = ["--use-gl=angle", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]

expect.set_options(timeout=30_000)


def launch(playwright, drawing=WEBGL):
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=QUIET + drawing
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def accepts(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


@contextmanager
def running(command, port, host="127.0.0.1", folder=None, **environment):
    process = subprocess.Popen(
        [str(word) for word in command],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + 90
        while not accepts(host, port):
            assert process.poll() is None and time.monotonic() < deadline, (
                "the server did not start"
            )
            time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(*options, program=(sys.executable, "-m", "segtopo"), **how):
    port = free_port()
    with running([*program, "--no-browser", "--port", port, *options], port, **how):
        yield f"http://127.0.0.1:{port}"


class Visit:
    def __init__(self, browser, address, width=1440, height=900, theme="light"):
        context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme=theme
        )
        self.page, self.outside_requests, self.errors, self.sent = context.new_page(), [], [], []
        self.page.set_default_timeout(30_000)
        self.page.route(
            lambda url: urlsplit(url).netloc not in ("", urlsplit(address).netloc), self._block
        )
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note_deck_error)
        self.page.on(
            "dialog", lambda dialog: self.errors.append(dialog.message) or dialog.dismiss()
        )
        self.page.on(
            "websocket", lambda link: link.on("framesent", lambda frame: self.sent.append(frame))
        )
        self.open(address)

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector("h1")
        self.settle()

    def _block(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def _note_deck_error(self, message):
        if message.type == "error" and message.text.startswith("deck:"):
            self.errors.append(message.text)

    def settle(self):
        for _ in range(2):
            self.page.wait_for_timeout(300)
            self.page.wait_for_selector('[data-test-script-state="notRunning"]')
        # Streamlit fetches each kind of element's code on first use, and shows a skeleton meanwhile.
        expect(self.page.get_by_test_id("stSkeleton").filter(visible=True)).to_have_count(0)

    @property
    def query(self):
        return parse_qs(urlsplit(self.page.url).query)

    def widget(self, key):
        return self.page.locator(f".st-key-{key}")

    def select(self, key, option):
        field = self.widget(key).locator("input")
        field.click()
        field.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        field.blur()
        self.settle()

    def press(self, key, label):
        self.widget(key).get_by_text(label, exact=True).click()
        self.settle()

    def slide(self, key, steps):
        for _ in range(abs(steps)):
            self.widget(key).get_by_role("slider").press("ArrowRight" if steps > 0 else "ArrowLeft")
        self.settle()

    def tab(self, label):
        self.page.get_by_role("tab", name=label).click()
        self.settle()

    def click_marker(self, key, number):
        """Plotly lays one surface over its markers, so the click goes to where the marker is."""
        marker = self.widget(key).locator(".point").nth(number)
        marker.scroll_into_view_if_needed()
        self.settle()
        box = marker.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
        expect(self.widget(key).locator(".hovertext")).to_be_visible()
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).click()
        return started.value
