# SPDX-License-Identifier: LGPL-2.1-or-later
"""Loads the introspected API."""

import os
from typing import Any

import gi

# Importing the extension loads the library, so the typelib need not search for it.
from . import _native  # noqa: F401


def _prepend_search_path(folder: str) -> None:
    repository = gi.Repository.get_default()
    if hasattr(repository, "prepend_search_path"):
        repository.prepend_search_path(folder)
    else:
        gi.require_version("GIRepository", "2.0")
        from gi.repository import GIRepository

        GIRepository.Repository.prepend_search_path(folder)


def _load() -> Any:
    # A wheel carries its own typelib.
    folder = os.path.dirname(__file__)
    if os.path.exists(os.path.join(folder, "Mlattr-1.0.typelib")):
        _prepend_search_path(folder)

    gi.require_version("Mlattr", "1.0")
    from gi.repository import Mlattr

    return Mlattr


C = _load()
