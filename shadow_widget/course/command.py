"""shadow-widget-course: copies the notebooks into a folder, and opens them in JupyterLab."""

import argparse
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

INDEX = "00_start_here.ipynb"


def copy_course(folder: Path) -> list[Path]:
    """Copy whatever is missing, and return it. A file that is already there may hold a learner's work."""
    packaged = Path(__file__).with_name("notebooks")
    source = packaged if packaged.is_dir() else Path(__file__).parents[2] / "notebooks"  # A wheel, or a clone.
    copied = []
    for path in sorted([*source.glob("*.ipynb"), *source.glob("pictures/*")]):
        target = folder / path.relative_to(source)
        if not (target.exists() or target.is_symlink()):
            target.parent.mkdir(parents=True, exist_ok=True)
            copied.append(Path(shutil.copyfile(path, target)))
    return copied


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Any other option is passed on to JupyterLab.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("shadow_course"))
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    arguments, others = parser.parse_known_args()
    try:
        copied = copy_course(arguments.folder)
    except OSError as error:
        parser.error(f"cannot copy the course into {arguments.folder}: {error}")
    print(f"Copied {len(copied)} files into {arguments.folder}, and left any that were there as they are.")
    if arguments.copy_only:
        return 0
    if not find_spec("jupyterlab"):
        parser.error("JupyterLab is not installed. Install this package with its 'lab' extra")
    lab = subprocess.Popen([sys.executable, "-m", "jupyterlab", INDEX, *others], cwd=arguments.folder)
    while lab.returncode is None:
        try:
            lab.wait()
        except KeyboardInterrupt:  # JupyterLab gets it too, and asks whether to stop.
            continue
    return lab.returncode
