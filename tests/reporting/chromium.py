"""Just enough of the DevTools protocol to use a page as a reader does."""

import json
import os
import select
import shutil
import subprocess

PROGRAM = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --disable-extensions "
    "--disable-background-networking --disable-component-update --remote-debugging-pipe"
)
_KEYS = {"Enter": 13, "ArrowRight": 39}
_PATIENCE = 60


class Chromium:
    def __init__(self, profile):
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", PROGRAM, *flags]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._unread, self._count, self._session, self.events = b"", 0, {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Runtime", "Network":
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self._process.communicate(b'{"id":0,"method":"Browser.close"}\0', timeout=_PATIENCE)

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium is silent"
            self._unread += (more := os.read(self._process.stdout.fileno(), 1 << 20))
            assert more, "Chromium has ended"
        message, _, self._unread = self._unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def send(self, method, **params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._read()).get("id") != self._count:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def wait_for(self, method, **params):
        while not any(params.items() <= event.items() for event in self.seen(method)):
            self._read()

    def open(self, path, width=1280, script=True):
        self.send("Emulation.setScriptExecutionDisabled", value=not script)
        self.send("Emulation.setEmulatedMedia", media="")
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        self.wait_for("Page.loadEventFired")

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert not self.seen("Runtime.exceptionThrown")
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent.trim()"):
        """The expression's value for each element `e` that matches and is displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => {expression})")

    def focus(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, selector, key="Enter"):
        self.focus(selector)
        text = {"text": "\r"} if key == "Enter" else {}
        for kind in "keyDown", "keyUp":
            keys = {"key": key, "windowsVirtualKeyCode": _KEYS[key], **text}
            self.send("Input.dispatchKeyEvent", type=kind, **keys)

    def type(self, selector, text):
        self.focus(selector)
        self.send("Input.insertText", text=text)
