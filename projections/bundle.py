"""Joining a page's ES modules into one script, and its style sheets into one.

A page on a disk cannot import, and a served one would wait for dozens of requests.
Each module becomes a function that runs once. Only the forms of `import` and `export` that our
modules and their libraries use are known, and none may import itself through another.
"""

import re
from pathlib import Path

_COMPONENTS = Path(__file__).resolve().with_name("components")
_IMPORT = re.compile(r'^import\s*(\{[^}]*\}|\w+)\s*from\s*"(\.[^"]+)";', re.MULTILINE)
_RE_EXPORT = re.compile(r'^export (\{[^}]*\}) (from "[^"]+";)', re.MULTILINE)
_DECLARATION = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_EXPORT_LIST = re.compile(r"\bexport\s*\{([^}]*)\};")
_EXPORT_DEFAULT = re.compile(r"\bexport default ")
_RENAMING = re.compile(r"([\w$]+) as ([\w$]+)")
_TYPES_AND_INDENTS = re.compile(r"/\*\*.*?\*/|^ +", re.MULTILINE | re.DOTALL)


def page_script(entry: Path) -> str:
    """The script carries its libraries' licences, since it travels without their folder."""
    licences = sorted(_COMPONENTS.glob("vendor/LICENSE-*"))
    notices = (f"/* {path.stem}\n{path.read_text(encoding='utf-8')}*/\n" for path in licences)
    return re.sub(" +", " ", "".join(notices)) + _joined(entry.resolve())


def page_style(*own_sheets: Path) -> str:
    """The components' sheets, and then the page's own."""
    sheets = [*sorted(_COMPONENTS.glob("css/*.css")), *own_sheets]
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def _joined(entry: Path) -> str:
    scripts: dict[Path, str] = {}

    def add(path: Path) -> str:
        """Puts the module after those that it imports, and returns the name of its exports."""

        def imported(found: re.Match[str]) -> str:
            names = found[1] if found[1].startswith("{") else f"{{ default as {found[1]} }}"
            bindings = _RENAMING.sub(r"\1: \2", names)
            return f"const {bindings} = {add(_locate(found[2], path))};"

        if path not in scripts:
            source = _RE_EXPORT.sub(r"import \1 \2 export \1;", path.read_text(encoding="utf-8"))
            scripts[path] = _TYPES_AND_INDENTS.sub("", _as_function(_IMPORT.sub(imported, source)))
        return f"module{list(scripts).index(path)}"

    add(entry)
    return "".join(f"const module{n} = {script};\n" for n, script in enumerate(scripts.values()))


def _locate(specifier: str, importer: Path) -> Path:
    """As with `rootDirs` in tsconfig.json, a page finds the components wherever it lies."""
    _, is_shared, name = specifier.rpartition("/components/")
    return _COMPONENTS / name if is_shared else importer.parent.joinpath(specifier).resolve()


def _as_function(source: str) -> str:
    """An expression that runs a module and gives its exports."""
    names = [name for _, name in _DECLARATION.findall(source)]
    names += [_RENAMING.sub(r"\2: \1", each).strip(", \n") for each in _EXPORT_LIST.findall(source)]
    body = _EXPORT_LIST.sub("", _DECLARATION.sub(r"\1", source))
    body = _EXPORT_DEFAULT.sub("exported.default = ", body)
    return f"((exported) => {{\n{body}\nreturn {{ ...exported, {', '.join(names)} }};\n}})({{}})"
