# SPDX-License-Identifier: LGPL-2.1-or-later
"""Loads the introspected API."""

import os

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


# A wheel carries its own typelib.
if os.path.exists(os.path.join(os.path.dirname(__file__), "Mlattr-1.0.typelib")):
    _prepend_search_path(os.path.dirname(__file__))

gi.require_version("Mlattr", "1.0")
from gi.repository import Mlattr  # noqa: E402

__all__ = ["Mlattr"]
