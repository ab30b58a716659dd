"""Headless Chromium, driven with real input events through its DevTools protocol."""

import json
import os
import shutil
import subprocess

BROWSER = shutil.which(os.environ.get("CHROMIUM", "chromium")) if os.name == "posix" else None

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"]
ERROR_LOG = """window.errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("unhandledrejection", event => errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", event => errors.push(event.blockedURI));"""


class Browser:
    """One tab. Expressions and conditions are JavaScript."""

    def __init__(self, profile):
        # The browser reads commands from descriptor 3 and answers on 4.
        with_pipes = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
        flags = [*FLAGS, f"--user-data-dir={profile}"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self.process = subprocess.Popen([*with_pipes, BROWSER, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL, bufsize=0)
        self.unread, self.sent, self.session = b"", 0, {}
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **tab, flatten=True)
        self.send("Page.enable")
        self.send("Page.addScriptToEvaluateOnNewDocument", source=ERROR_LOG)

    def close(self):
        self.process.communicate(json.dumps({"id": 0, "method": "Browser.close"}).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            if not more:
                raise RuntimeError("the browser has gone")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def send(self, method, **params):
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.sent:
            pass
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def open(self, path, phone=False):
        width, height = (390, 844) if phone else (1200, 900)
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=phone)
        self.send("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.send("Page.navigate", url=path.as_uri())
        self.wait(f"location.href === {json.dumps(path.as_uri())} && document.readyState === 'complete'")

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"].get("description"))
        return answer["result"].get("value")

    def wait(self, condition):
        """Gives its value once it is true. Gives up after a minute."""
        for _ in range(600):
            if found := self.value(condition):
                return found
            self.value("new Promise(done => setTimeout(done, 100))")
        raise AssertionError("it never came true: " + condition)

    def each(self, selector, what="each.textContent"):
        """For each visible element."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          f".filter(each => each.checkVisibility()).map(each => {what})")

    def place(self, selector, across=0.5, down=0.5):
        """A point of the first such element, in the window."""
        box = self.each(selector, "each.getBoundingClientRect().toJSON()")[0]
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def scroll_to(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})")

    def hover(self, place):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", **place)

    def drag(self, start, end):
        for kind, place in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", buttons=int(kind != "mouseReleased"),
                      clickCount=1, **place)

    def click(self, selector):
        self.scroll_to(selector)
        self.drag(self.place(selector), self.place(selector))

    def swipe(self, start, end):
        """With a finger. From a place to itself, it is a tap."""
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[start])
        for step in range(1, 11) if start != end else ():
            self.send("Input.dispatchTouchEvent", type="touchMove",
                      touchPoints=[{axis: start[axis] + (end[axis] - start[axis]) * step / 10 for axis in "xy"}])
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key, shift=False):
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 if shift else 0)

    def type_into(self, selector, text):
        self.value(f"document.querySelector({json.dumps(selector)}).select()")
        self.send("Input.insertText", text=text)
