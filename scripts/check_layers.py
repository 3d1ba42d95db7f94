"""Holds every #include of the product against the table of layers in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "docs/architecture.md"
CHECKED = ("include", "src", "record", "python/native")


def read_layers() -> dict[str, list[str]]:
    rows = re.findall(r"^\| `([\w/]+/)` \|.*\|([^|]*)\|$", TABLE.read_text(encoding="utf-8"), re.MULTILINE)
    return {folder: re.findall(r"`([^`]+)`", allowed) for folder, allowed in rows}


def locate(header: str, includer: Path) -> str | None:
    """Gives the header's path from the root, or None for a system's or a library's."""
    for folder in (includer.parent, ROOT / "src", ROOT / "include"):
        if (folder / header).exists():
            return (folder / header).resolve().relative_to(ROOT).as_posix()
    return None


def breaches(path: Path, layers: dict[str, list[str]]) -> Iterator[str]:
    name = path.relative_to(ROOT).as_posix()
    layer = max((folder for folder in layers if name.startswith(folder)), key=len, default=None)
    if layer is None:
        yield f"{name}: its folder has no row"
        return
    base = [] if layer.startswith("include/") else ["base/"]
    allowed = (layer, "include/", *(f"src/{part}" for part in base + layers[layer]))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        found = re.match(r'\s*#\s*include\s*["<]([^">]+)', line)
        header = locate(found[1], path) if found else None
        if header and not header.startswith(allowed):
            yield f"{name}:{number}: {layer} may not include {header}"


def main() -> int:
    layers = read_layers()
    paths = sorted(path for folder in CHECKED for path in (ROOT / folder).rglob("*.[ch]"))
    found = [breach for path in paths for breach in breaches(path, layers)]
    for breach in found:
        print(f"{breach}; see {TABLE.relative_to(ROOT)}", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
