# SPDX-License-Identifier: LGPL-2.1-or-later
"""Exceptions that are both a GLib.Error and a builtin."""

import errno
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

# What a call into C may raise, and translate() takes.
FAILURES = (GLib.Error, OverflowError)


def translate(error: GLib.Error | OverflowError) -> Error:
    if isinstance(error, Error):
        return error
    if isinstance(error, OverflowError):
        return invalid(str(error), "OUT_OF_RANGE")
    if error.domain == _DATA_DOMAIN:
        return InvalidError(error.message, error.domain, error.code)
    kind = _FILE_ERRORS.get(error.code, FileError) if error.domain == _IO_DOMAIN else FileError
    return kind(error.message, error.domain, error.code)


def invalid(message: str, code: _Code = "INVALID") -> InvalidError:
    return InvalidError(message, _DATA_DOMAIN, int(getattr(Mlattr.DataError, code)))


def missing_key(message: str) -> MissingKeyError:
    return MissingKeyError(message, _DATA_DOMAIN, int(Mlattr.DataError.NOT_FOUND))


def bad_index(message: str) -> BadIndexError:
    return BadIndexError(message, _DATA_DOMAIN, int(Mlattr.DataError.OUT_OF_RANGE))
