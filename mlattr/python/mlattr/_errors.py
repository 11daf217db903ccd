# SPDX-License-Identifier: LGPL-2.1-or-later
"""Exceptions that are both a GLib.Error and a builtin."""

import errno
import re
from typing import Any, Literal

from gi.repository import Gio, GLib

from ._typelib import Mlattr

__all__ = [
    "BadIndexError", "Error", "FileError", "FilePermissionError", "InvalidError", "MLIRError",
    "MissingFileError", "MissingKeyError",
]

_Code = Literal["INVALID", "INEXACT", "LIMIT", "NO_DATA", "OUT_OF_RANGE", "UNSUPPORTED"]

_DATA_DOMAIN = GLib.quark_to_string(Mlattr.data_error_quark())
_IO_DOMAIN = GLib.quark_to_string(Gio.io_error_quark())


class Error(GLib.Error):
    """The base of every error that mlattr reports."""

    message: str
    domain: str
    code: int

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.message!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.domain, self.code)


class InvalidError(Error, ValueError):
    """An argument or a file is wrong. The code is a DataError."""


class MissingKeyError(Error, KeyError):
    """Nothing has the name in x[name]."""


class BadIndexError(Error, IndexError):
    """The index in x[index] is out of range."""


class FileError(Error, OSError):
    """Input or output failed. The code is a Gio.IOErrorEnum."""


class MissingFileError(FileError, FileNotFoundError):
    """The file does not exist."""

    errno = errno.ENOENT


class FilePermissionError(FileError, PermissionError):
    """The file may not be read or written."""

    errno = errno.EACCES


_FILE_ERRORS: dict[int, type[FileError]] = {
    Gio.IOErrorEnum.NOT_FOUND: MissingFileError,
    Gio.IOErrorEnum.PERMISSION_DENIED: FilePermissionError,
}


MLIRError = Error

# These flags have a Python spelling that the rule of name_keywords() does not give.
_RESPELLED = {"--elide": "large_elements_limit=", "--map": "names=", "replace --from": "update()"}

_QUOTATION = r"""(?<!\w)(['"]).*?\1(?!\w)"""
_FLAG = r"(?<![^\s(])(replace --from|--[a-z]+(-[a-z]+)*)(?![\w/-]|\.\w)"

# A call into C may raise these, and translate() takes them.
FAILURES = (GLib.Error, OverflowError)


def translate(error: GLib.Error | OverflowError) -> Error:
    if isinstance(error, Error):
        return error
    if isinstance(error, OverflowError):
        return invalid(str(error), "OUT_OF_RANGE")
    return make_error(error.message, error.domain, error.code)


def make_error(message: str, domain: str, code: int) -> Error:
    """The exception for a GError. The extension calls this too."""
    message = name_keywords(message)
    if domain == _DATA_DOMAIN:
        return InvalidError(message, domain, code)
    kind = _FILE_ERRORS.get(code, FileError) if domain == _IO_DOMAIN else FileError
    return kind(message, domain, code)


def name_keywords(message: str) -> str:
    """Turns the tool's flags in a message of the library into the package's keywords.

    --by-name becomes by_name=True and --archive becomes archive=, if a function has that keyword.
    What is in quotes comes from a file, and stays as it is.
    """
    from ._c import _KEYWORDS

    def replace(found: re.Match[str]) -> str:
        keyword = found[0].removeprefix("--").replace("-", "_")
        if keyword not in _KEYWORDS:
            return _RESPELLED.get(found[0], found[0])
        return f"{keyword}=True" if _KEYWORDS[keyword] else f"{keyword}="

    return re.sub(f"{_QUOTATION}|{_FLAG}", replace, message) if "--" in message else message


def invalid(message: str, code: _Code = "INVALID") -> InvalidError:
    return InvalidError(message, _DATA_DOMAIN, int(getattr(Mlattr.DataError, code)))


def missing_key(message: str) -> MissingKeyError:
    return MissingKeyError(message, _DATA_DOMAIN, int(Mlattr.DataError.NOT_FOUND))


def bad_index(message: str) -> BadIndexError:
    return BadIndexError(message, _DATA_DOMAIN, int(Mlattr.DataError.OUT_OF_RANGE))
