"""Which Python `script/run` picks, among stand-ins that report other versions and machines."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

BOOTSTRAP = Path(__file__).parents[2] / "script/bootstrap"
pytestmark = pytest.mark.linux


@pytest.mark.parametrize(
    ("system", "pythons", "outcome"),
    [
        ("linux aarch64", {"python3": 11, "python3.13": 13}, "python3\n"),
        ("linux x86_64", {"python3": 15, "python3.12": 12}, "python3.12\n"),
        ("darwin arm64 14.5", {"python3": 9, "python3.14": 14}, "python3.14\n"),
        ("darwin x86_64 14.5", {"python3": 14, "python3.11": 11}, "python3.11\n"),
        ("darwin x86_64 14.5", {"python3": 14}, "Install 3.13"),
        ("darwin arm64 13.6", {"python3": 14, "python3.12": 12}, "python3.12\n"),
        ("darwin arm64 13.6", {"python3": 14}, "Install 3.13"),
        ("darwin arm64 12.7", {"python3": 13}, "macOS 13"),
    ],
)
def test_the_python_that_is_picked(tmp_path, system, pythons, outcome):
    platform, machine, *release = system.split()
    programs = {"sw_vers": f"#!/bin/sh\necho {release[0]}"} if release else {}
    for name, minor in pythons.items():
        programs[name] = f"""#!{sys.executable}
import platform, sys
sys.version_info, sys.platform, platform.machine = (3, {minor}, 0), {platform!r}, lambda: {machine!r}
exec(sys.argv[2])"""
    for name, text in programs.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    command = [shutil.which("bash"), "-c", f"source '{BOOTSTRAP}'; find_python"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert outcome == done.stdout or (done.returncode == 1 and outcome in done.stderr)


@pytest.mark.parametrize(("kernel", "newest"), [("22.6.0", "15.1"), ("23.1.0", "19.0")])
def test_apple_silicon_gets_a_pyav_that_has_a_wheel(kernel, newest):
    mac = {"sys_platform": "darwin", "platform_machine": "arm64"}
    mac["platform_version"] = f"Darwin Kernel Version {kernel}: root:xnu/RELEASE_ARM64_T8103"
    project = tomllib.loads((BOOTSTRAP.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    versions = ["15.1", "16.0", "19.0"]
    for wanted in map(Requirement, project["dependencies"]):
        if wanted.name == "av" and (not wanted.marker or wanted.marker.evaluate(mac)):
            versions = list(wanted.specifier.filter(versions))
    assert versions[-1] == newest
