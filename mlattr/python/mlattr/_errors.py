# SPDX-License-Identifier: LGPL-2.1-or-later
"""Exceptions that are both a GLib.Error and a builtin."""

import errno
from typing import Any

from gi.repository import Gio, GLib

from ._typelib import C

_DATA_DOMAIN = GLib.quark_to_string(C.data_error_quark())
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


def translate(error: Any) -> Error:
    if error.domain == _DATA_DOMAIN:
        return InvalidError(error.message, error.domain, error.code)
    kind = _FILE_ERRORS.get(error.code, FileError) if error.domain == _IO_DOMAIN else FileError
    return kind(error.message, error.domain, error.code)


def invalid(message: str, code: str = "INVALID") -> InvalidError:
    return InvalidError(message, _DATA_DOMAIN, int(getattr(C.DataError, code)))


def missing_key(message: str) -> MissingKeyError:
    return MissingKeyError(message, _DATA_DOMAIN, int(C.DataError.NOT_FOUND))


def bad_index(message: str) -> BadIndexError:
    return BadIndexError(message, _DATA_DOMAIN, int(C.DataError.OUT_OF_RANGE))
