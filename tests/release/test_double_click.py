"""A double click on gnumber.exe. Run it under Wine only: it changes the default browser."""

import subprocess
import sys
import winreg
from contextlib import contextmanager
from urllib.request import Request, urlopen

from harness import GNUMBER, PATIENCE, free_ports, wait_until


@contextmanager
def in_a_new_console(*command):
    """As Explorer starts a program."""
    process = subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_CONSOLE)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_it_serves_and_opens_the_organisers_page(lab, monkeypatch):
    opened, browser = lab.folder / "opened", lab.folder / "browser.py"
    browser.write_text(f"import sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    winreg.SetValue(
        winreg.HKEY_CLASSES_ROOT, r"http\shell\open\command", winreg.REG_SZ, f'"{sys.executable}" "{browser}" "%1"'
    )
    http, tcp = free_ports(2)
    for name, value in {"LAN": "false", "HTTP": str(http), "TCP": str(tcp)}.items():
        monkeypatch.setenv(f"GNUMBER_{name}", value)

    with in_a_new_console(GNUMBER) as server:
        wait_until(lambda: (opened.exists() and opened.read_text()) or server.poll() is not None)
        page, token = opened.read_text().split("#token=")
        assert page == f"http://127.0.0.1:{http}/organiser"
        start = Request(f"http://127.0.0.1:{http}/v1/leagues", b'{"id": "class"}', {"Authorization": f"Bearer {token}"})
        assert urlopen(start, timeout=PATIENCE).status == 201


def test_the_bare_command_typed_at_a_prompt_only_shows_its_help(lab):
    prompt = f"import subprocess, sys; print('>gnumber', flush=True); sys.exit(subprocess.call([{GNUMBER!r}]))"
    with in_a_new_console(sys.executable, "-c", prompt) as typed:
        assert typed.wait(PATIENCE) == 2
