"""Drives headless Chromium through its DevTools pipe, with real clicks and key presses."""
import fcntl
import json
import os
import select
import shutil
import signal
import tempfile
from pathlib import Path
from typing import Any

from support import TineTest

PROGRAMS = ("chromium-headless-shell", "chromium")
FLAGS = ("--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run",
         "--disable-background-networking", "--disable-component-update")
PATIENCE_SECONDS = 120
VIEWS = ("overview", "findings", "source", "profile", "tree", "solver")


class Browser:
    """One tab. `problems` gathers all that its console shows, and any request beyond the file."""

    def __init__(self) -> None:
        installed = [path for name in PROGRAMS if (path := shutil.which(name))]
        if not installed:
            raise FileNotFoundError("Chromium is not installed; run scripts/setup")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.start([installed[0], *FLAGS, f"--user-data-dir={self.profile.name}",
                    *(["--no-sandbox"] if os.geteuid() == 0 else [])])  # it has none for root
        self.problems: list[str] = []
        self.events: list[str] = []
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1280, 800)

    def start(self, command: list[str]) -> None:
        """Chromium reads from descriptor 3 and writes to 4."""
        its_input, self.output = os.pipe()
        self.input, its_output = os.pipe()
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
        self.process = os.posix_spawn(command[0], command, os.environ, setsid=True, file_actions=[
            (os.POSIX_SPAWN_DUP2, ends[0], 3), (os.POSIX_SPAWN_DUP2, ends[1], 4),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        for end in (*ends, its_input, its_output):
            os.close(end)

    def close(self) -> None:
        os.killpg(self.process, signal.SIGKILL)
        os.waitpid(self.process, 0)
        os.close(self.input)
        os.close(self.output)
        self.profile.cleanup()

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            ready = select.select([self.input], [], [], PATIENCE_SECONDS)[0]
            chunk = os.read(self.input, 1 << 20) if ready else b""
            if not chunk:
                raise ConnectionError("Chromium has ended, or does not answer")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method", "")
        self.events.append(event)
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(text.decode())
        if event == "Network.requestWillBeSent":
            request = message["params"]
            if request["type"] != "Document" and not request["request"]["url"].startswith("data:"):
                self.problems.append(text.decode())
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def evaluate(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def settle(self) -> None:
        """Waits until the page has handled its events and been drawn."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()
        self.settle()

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme: str) -> None:
        """Changes the system's scheme, and waits for the event, which can come frames later."""
        self.evaluate("""window.watched = matchMedia("(prefers-color-scheme: dark)");
            window.changed = new Promise(done => watched.onchange = () => done());
            watched.matches""")
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.evaluate("changed")
        self.settle()

    def each(self, selector: str, value: str) -> list[Any]:
        """The value of an expression in `it`, for each element that matches."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{elements}.map(it => {value})"))

    def texts(self, selector: str) -> list[str]:
        return self.each(selector, "it.textContent")

    def click(self, selector: str) -> None:
        box = self.evaluate(f"""{{
            const it = document.querySelector({json.dumps(selector)});
            it.scrollIntoView({{block: "center"}});
            it.getBoundingClientRect().toJSON();
        }}""")
        for step in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=step, button="left", clickCount=1,
                      x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)
        self.settle()

    def press(self, *keys: str) -> None:
        """Each is a character, or the name of a key."""
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text,
                      windowsVirtualKeyCode={"Tab": 9, "Enter": 13}.get(key, 0))
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)
        self.settle()


class PageTest(TineTest):
    """Its tests share a browser, and each fails if the console shows anything."""
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        problems, self.browser.problems = self.browser.problems, []
        self.assertEqual(problems, [])

    def open_report(self, run: str = "tine-last") -> str:
        """Returns what `tine report` printed."""
        said = self.tine("report", run)
        self.browser.open(self.folder / run / "report.html")
        return said

    def visit(self, view: str) -> str:
        """Returns the view's text."""
        self.browser.click(f"#views a[href='#{view}']")
        return self.browser.texts("main")[0]

    def visit_all(self) -> dict[str, str]:
        return {view: self.visit(view) for view in VIEWS}
