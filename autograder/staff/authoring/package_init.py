"""The __init__.py that a package gets if its author writes none."""

import re

_INIT = '''"""The package that holds your parts. This file is given: there is nothing to do here."""

from importlib import import_module
from typing import Any

_HOME_OF = {{
{homes}}}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a slip in one file does not break all the others.
    if name not in _HOME_OF:
        raise AttributeError(f"module '{package}' has no attribute {{name!r}}")
    return getattr(import_module(f"{package}.{{_HOME_OF[name]}}"), name)
'''


def init_offering(package: str, homes: dict[str, str]) -> str:
    lines = "".join(f'    "{name}": "{home}",\n' for name, home in homes.items())
    return _INIT.format(homes=lines, package=package)


def is_ours(package: str, source: str) -> bool:
    """Whichever names it offers, so that a copy of an assignment can gain a part."""
    return re.sub(r'(?m)^    "\w+": "\w+",\n', "", source) == init_offering(package, {})
