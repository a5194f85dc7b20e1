"""A real Jupyter server on loopback, and a notebook that is open in JupyterLab."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import nbformat

from . import chromium

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


#: True once the notebook's kernel is idle. It also gives the notebook's panel a name.
READY = """(() => {
    window.panel = window.jupyterapp?.shell.currentWidget;
    const kernel = panel?.sessionContext?.session?.kernel;
    return kernel?.connectionStatus === "connected" && kernel.status === "idle"
        && !document.querySelector("#jupyterlab-splash");
})()"""
LAB = "lab/workspaces/{name}/tree/{path}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """``command`` starts any host that takes --port. Nothing of the user's own configuration is read."""

    def __init__(self, folder, command=None, python=sys.executable, environment=()):
        self.folder, self.token = Path(folder), secrets.token_hex(16)
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        home = self.folder / ".home"
        for name, values in SETTINGS.items():
            self.set(name, values)
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "XDG_CONFIG_HOME")
        path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
        env = {**os.environ, **dict.fromkeys(folders, str(home)), "PATH": path, "JUPYTER_TOKEN": self.token}
        command = command or ["jupyterlab", *JUPYTER_FLAGS, "--LabApp.extension_manager=readonly"]
        self._log = (home / "server.log").open("w")
        self._process = subprocess.Popen(
            [python, "-m", *command, f"--port={port}"],
            cwd=folder,
            env=env | dict(environment),
            stdout=self._log,
            stderr=self._log,
        )
        deadline = time.monotonic() + 90
        while not self._listening(port):
            assert self._process.poll() is None and time.monotonic() < deadline, (home / "server.log").read_text()
            time.sleep(0.1)

    @staticmethod
    def _listening(port):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def set(self, plugin, values):
        path = self.folder / ".home/lab/user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))

    def api(self, path, method="GET"):
        request = urllib.request.Request(f"{self.url}/api/{path}?token={self.token}", method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.loads(response.read() or "null")

    def write(self, *cells):
        """Save a notebook of these code cells, and return its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel)
        nbformat.write(notebook, self.folder / name)
        return name

    def address(self, name, route=LAB):
        return f"{self.url}/{route.format(name=secrets.token_hex(4), path=name)}?token={self.token}"

    def stop_kernel(self, name):
        for session in self.api("sessions"):
            if session["path"] == name:
                self.api(f"sessions/{session['id']}", "DELETE")

    def close(self):
        self._process.terminate()
        self._process.wait(30)
        self._log.close()


JUPYTER_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--expose-app-in-browser",
    "--ServerApp.port_retries=0",
]


class Notebook:
    def __init__(self, server, browser, name, route=LAB, **page_options):
        self.server, self.name = server, name
        self.page = chromium.new_page(browser, **page_options)
        self.page.goto(server.address(name, route))
        self.wait_until_ready()

    def open(self, name):
        """Close this notebook unsaved, and open another in the same page, which is quicker than loading it again."""
        self.page.evaluate("panel.context.model.dirty = false; panel.dispose()")
        self.server.stop_kernel(self.name)
        self.name = name
        self.page.problems.clear()
        self.command("docmanager:open", path=name)
        self.wait_until_ready()
        assert self.page.evaluate("panel.context.path") == name
        return self

    def wait_until_ready(self):
        self.page.wait_for_function(READY, timeout=90_000)

    def command(self, name, **arguments):
        self._await("([name, given]) => jupyterapp.commands.execute(name, given).then(() => null)", [name, arguments])

    def _await(self, function, argument):
        """Like ``page.evaluate``, which would wait for ever on a stalled page or kernel."""
        wrapped = f"async argument => [await ({function})(argument)]"
        return self.page.wait_for_function(wrapped, arg=argument, timeout=150_000).json_value()[0]

    def run_all(self):
        self.command("notebook:run-all-cells")
        return self.check()

    def run(self, index):
        self.page.evaluate("index => { panel.content.activeCellIndex = index; panel.content.deselectAll(); }", index)
        self.command("notebook:run-cell")
        return self.check()

    def check(self):
        """The notebook's cells, once it is known that none has raised."""
        cells = self.page.evaluate("panel.content.model.toJSON().cells")
        for output in (output for cell in cells for output in cell.get("outputs", ())):
            assert output["output_type"] != "error", "\n".join(output["traceback"])
        return cells

    def value(self, expression, before=""):
        """Evaluate Python in the notebook's kernel, and return the result through JSON."""
        code = f"{before}\nprint(__import__('json').dumps({expression}), end='')"
        return json.loads(
            self._await(
                """async code => {
                    let text = "";
                    const future = panel.sessionContext.session.kernel.requestExecute({ code });
                    future.onIOPub = ({ content }) => { if (content.name === "stdout") text += content.text; };
                    const { content } = await future.done;
                    if (content.status !== "ok") throw new Error(content.traceback?.join("\\n") ?? content.status);
                    return text;
                }""",
                code,
            )
        )

    def execute(self, code):
        self.value("None", code)

    def close(self):
        self.page.context.close()
        self.server.stop_kernel(self.name)
