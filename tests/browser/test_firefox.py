import os
import shutil
import signal
import subprocess
import time
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest

import shadow_widget as sw
from tests.browser.test_cache import check_each_form_of_indices
from tests.browser.test_culling import SMALL, check_against_drawing_everything, dust
from tests.browser.test_image_files import FILES, check_against_its_pixels
from tests.support.bridge import Bridge
from tests.support.pixels import black
from tests.support.scenes import SCENES
from tests.support.truth import Truth


@pytest.mark.skipif(not all(map(shutil.which, ("firefox-esr", "xvfb-run"))), reason="Needs firefox-esr and xvfb")
def test_firefox_draws_the_same_shadows(tmp_path):
    with closing(Bridge(None)) as bridge:
        # Whatever Firefox fetches of its own accord ends at our own server.
        port = urlsplit(bridge.url).port
        settings = {"type": 1, "http": '"127.0.0.1"', "http_port": port, "ssl": '"127.0.0.1"', "ssl_port": port}
        lines = [f'user_pref("network.proxy.{name}", {value});' for name, value in settings.items()]
        lines += [f'user_pref("network.{name}-service.enabled", false);' for name in ("connectivity", "captive-portal")]
        (tmp_path / "user.js").write_text("\n".join(lines))
        command = ["xvfb-run", "--auto-servernum", "firefox-esr", "--no-remote", "--profile", tmp_path, bridge.url]
        firefox = subprocess.Popen(
            command, start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            deadline = time.monotonic() + 90
            while not bridge.connected:
                assert time.monotonic() < deadline
                time.sleep(0.1)
            assert black(bridge.read(sw.lesson("spot"))) == pytest.approx(197_031, rel=0.005)
            assert bridge.run(sw.ShadowWidget(sw.Mesh.torus()).verify()).ok
            refined = SCENES["pergola"].widget(refine=True)
            assert Truth(refined).error(bridge.read(refined, "visibility")) < 0.1
            specks = sw.ShadowWidget(dust(np.random.default_rng(0), 20_000), ground=False, **SMALL)
            specks.light.map_size = 100
            check_against_drawing_everything(bridge, specks)
            check_each_form_of_indices(bridge)
            for name in FILES:
                check_against_its_pixels(bridge, name)
        finally:
            os.killpg(firefox.pid, signal.SIGTERM)
            firefox.wait()
