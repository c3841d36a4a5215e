"""Packs a built `judge` into a wheel for the system that this runs on.

    python pack_wheel.py BINARY FOLDER

The binary is the wheel's only script, so pip installs it as it is, and no Python starts before it. maturin
would write the same wheel, but only around a build of its own. This needs the packages `wheel` and
`pyelftools`.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

from elftools.elf.dynamic import DynamicSection
from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection

ROOT = Path(__file__).resolve().parent.parent
PROCESSORS = {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}
# Every system that takes a manylinux wheel has these libraries.
SYSTEM_LIBRARY = re.compile(r"(lib(c|m|dl|rt|pthread|gcc_s)|ld-linux-[\w-]+)\.so\.\d")
# The tags of the other systems. Rust builds for macOS 11 on ARM, unless it is told otherwise.
OTHER_TAGS = {"win-amd64": "win_amd64", "macosx-.*-(arm64|universal2)": "macosx_11_0_arm64"}


def linux_tags(binary: Path) -> list[str]:
    """Reads from the binary which processor and which C library it needs."""
    libraries: list[str] = []
    # This is the oldest glibc for which pip knows a tag on both processors.
    glibc_minor = 17
    with binary.open("rb") as file:
        elf = ELFFile(file)
        processor = PROCESSORS[elf["e_machine"]]
        for section in elf.iter_sections():
            if isinstance(section, DynamicSection):
                # pyelftools adds this attribute to the tags of just this kind.
                libraries += [getattr(tag, "needed") for tag in section.iter_tags("DT_NEEDED")]
            elif isinstance(section, GNUVerNeedSection):
                names = " ".join(it.name for _, versions in section.iter_versions() for it in versions)
                glibc_minor = max([glibc_minor, *map(int, re.findall(r"GLIBC_2\.(\d+)", names))])

    for library in libraries:
        if not SYSTEM_LIBRARY.fullmatch(library):
            sys.exit(f"{binary} needs {library}, which a wheel cannot count on")
    glibc = f"manylinux_2_{glibc_minor}_{processor}"
    return [glibc] if libraries else [glibc, f"musllinux_1_1_{processor}"]


def platform_tags(binary: Path) -> list[str]:
    system = sysconfig.get_platform()
    if system.startswith("linux"):
        return linux_tags(binary)
    for pattern, tag in OTHER_TAGS.items():
        if re.fullmatch(pattern, system):
            return [tag]
    sys.exit(f"there is no wheel for {system}")


def pack(binary: Path, folder: Path) -> None:
    package = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]
    name = package["metadata"]["wheel"]["name"]
    stem = f"{name.replace('-', '_')}-{package['version']}"
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {name}",
        f"Version: {package['version']}",
        f"Summary: {package['description']}",
        f"License-Expression: {package['license']}",
        "License-File: LICENSE",
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / package["readme"]).read_text("utf-8"),
    ]
    layout = ["Wheel-Version: 1.0", "Generator: pack_wheel.py", "Root-Is-Purelib: false"]
    layout += [f"Tag: py3-none-{tag}" for tag in platform_tags(binary)]

    with tempfile.TemporaryDirectory() as tree:
        scripts, info = Path(tree, f"{stem}.data", "scripts"), Path(tree, f"{stem}.dist-info")
        for part in (scripts, info / "licenses", folder):
            part.mkdir(parents=True, exist_ok=True)
        shutil.copy(binary, scripts / ("judge.exe" if sys.platform == "win32" else "judge"))
        shutil.copy(ROOT / "LICENSE", info / "licenses")
        (info / "METADATA").write_text("\n".join(metadata), "utf-8", newline="\n")
        (info / "WHEEL").write_text("\n".join(layout) + "\n", "utf-8", newline="\n")
        subprocess.run([sys.executable, "-m", "wheel", "pack", tree, "--dest-dir", folder], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    pack(Path(sys.argv[1]), Path(sys.argv[2]))
