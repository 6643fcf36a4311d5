"""Compiles the busiest modules with mypyc, in a wheel that is built with SUPREMACY_COMPILE=1.

The wheel holds their sources too, and is pure Python if compiling fails. Nothing is written into
the checkout, so an editable install never runs a stale compiled module.

In a compiled module, annotations are checked as it runs, a bool that is typed as an int becomes
one, and `x in (*a, *b)` must be written with a set. tests/test_compiled.py holds its classes to
what mypyc supports, and `make test-compiled` tries a build.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Only the types that the compiled modules use are read, which takes a third of the time.
_MYPY_SETTINGS = """
[mypy]
follow_imports = silent
ignore_missing_imports = True
cache_dir = {cache}

[mypy-ledger.service.*,cryptography.*,httpx.*,numpy.*,requests.*]
follow_imports = skip
follow_imports_for_stubs = True
"""
# By its own stubs, mypy can take a sum of floats for an int, and the compiled code then fails.
_SUM = "@overload\ndef sum("
_PLAIN_SUMS = "".join(f"{_SUM}items: Iterable[{t}], /) -> {t}: ...\n" for t in ("int", "float"))
_FLAGS = (
    "-ffp-contract=off",  # Floats are rounded just as Python rounds them.
    "-fvisibility=hidden",  # With the next, calls are direct.
    "-fno-plt",
    "-w",
)


class CompileHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return list(self.config["requires"]) if _is_wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or not _is_wanted():
            return
        self._folder = TemporaryDirectory()  # It lasts until the wheel has been written.
        folder = Path(self._folder.name)
        command = [sys.executable, __file__, str(folder), *self._modules()]
        if subprocess.run(command, cwd=self.root).returncode:
            self.app.display_warning("Compiling failed, so this wheel is pure Python.")
            return
        for path in (folder / "lib").rglob("*.*"):
            build_data["force_include"][str(path)] = path.relative_to(folder / "lib").as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def _modules(self) -> list[str]:
        def found(key: str) -> set[Path]:
            return {path for each in self.config[key] for path in Path(self.root).glob(each)}

        paths = sorted(path for path in found("modules") - found("but") if path.stem != "__init__")
        return [path.relative_to(self.root).as_posix() for path in paths]


def _is_wanted() -> bool:
    return os.environ.get("SUPREMACY_COMPILE", "0") not in ("", "0")


def _compile(folder: Path, modules: list[str]) -> None:
    import mypy
    from mypyc.build import mypycify
    from setuptools import Distribution

    settings = folder / "mypy.ini"
    settings.write_text(_MYPY_SETTINGS.format(cache=folder / "cache"), encoding="utf-8")
    stubs, mended = Path(mypy.__path__[0], "typeshed/stdlib/builtins.pyi"), folder / "builtins.pyi"
    mended.write_text(stubs.read_text("utf-8").replace(_SUM, _PLAIN_SUMS + _SUM, 1), "utf-8")
    extensions = mypycify(
        [f"--config-file={settings}", "--shadow-file", str(stubs), str(mended), *modules],
        opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),
        debug_level="0",
        target_dir=str(folder),
        multi_file=True,  # As one file, it takes twice as long to compile.
        group_name="ledger.compiled",
    )
    for extension in extensions if os.name != "nt" else ():
        extension.extra_compile_args.extend(_FLAGS)
    build = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    build.build_lib, build.build_temp = str(folder / "lib"), str(folder / "objects")
    build.include_dirs = [str(folder / "ledger")]  # mypyc puts its headers in the package.
    build.ensure_finalized()
    build.run()


if __name__ == "__main__":
    _compile(Path(sys.argv[1]), sys.argv[2:])
