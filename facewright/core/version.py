"""The release, which datasets record because another may draw the same scene differently, and a digest of its code."""

from functools import cache

VERSION = "0.2.0"
_PACKAGES = ("facewright", "facewright.assets", "facewright.conf", "facewright.synth", "facewright.train")


@cache
def code_digest() -> str:
    """A hash of the names and contents of the package's code, configs and assets, by which cached results are keyed.

    It is the same in a checkout and in an installed copy, where the packages lie within one another.
    """
    # Imported here because every command loads this module, and few need the digest.
    import hashlib
    from importlib.util import find_spec
    from pathlib import Path

    files: dict[str, Path] = {}
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        files |= {"/".join([*package.split("."), *path.relative_to(folder).parts]): path for path in folder.rglob("*")}
    total = hashlib.sha256()
    for name, path in sorted(files.items()):
        if "/." not in name and "/__pycache__" not in name and not name.endswith((".md", "~")) and path.is_file():
            total.update(name.encode(errors="replace") + hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()[:32]
