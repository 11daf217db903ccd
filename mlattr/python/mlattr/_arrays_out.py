# SPDX-License-Identifier: LGPL-2.1-or-later
"""Hands data to numpy and other libraries, without a copy where they can read it in place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

from . import _native
from ._attributes import to_python
from ._errors import invalid
from ._formats import dlpack_types, ml_dtypes_names, numpy_letters, with_sign
from ._types import ComplexType, IntegerType

if TYPE_CHECKING:
    from ._types import Type
    from ._view import View

_CPU = (1, 0)


def _name_conversion(view: View) -> str:
    """Advice on an element type that others know and that holds the same values."""
    element = view.element_type
    size = element.element_size
    if isinstance(element, ComplexType):
        wider = "complex<f64>"
    elif isinstance(element, IntegerType):
        prefix = "ui" if element.is_unsigned else "i"
        wider = f"{prefix}{min(64, 8 << (size - 1).bit_length())}"
    else:
        wider = "f32" if size < 4 else "f64"
    return f'use .view.convert("{wider}")'


def _find_ml_dtype(view: View) -> Any:
    name = ml_dtypes_names().get(with_sign(view.element_type))
    problem = f"numpy has no dtype for {view.element_type}"
    if name is None:
        raise invalid(f"{problem}: {_name_conversion(view)}", "UNSUPPORTED")
    try:
        import ml_dtypes

        return vars(ml_dtypes)[name]
    except (ImportError, KeyError):
        advice = f"install a current ml_dtypes, or {_name_conversion(view)}"
        raise invalid(f"{problem}: {advice}", "UNSUPPORTED") from None


def _pad_to_long_double(numpy: Any, view: View, dtype: Any) -> Any:
    array = numpy.zeros(view.shape, dtype)
    parts = numpy.frombuffer(view.tobytes(), numpy.uint8).reshape(-1, 10)
    array.reshape(-1).view(numpy.uint8).reshape(-1, 16)[:, :10] = parts
    array.flags.writeable = False
    return array


def _to_numpy(view: View, may_copy: bool) -> Any:
    import numpy

    letters = numpy_letters().get(with_sign(view.element_type))
    size = view.element_type.element_size
    if (letters, size) in (("g", 10), ("Zg", 20)):
        if not may_copy:
            raise invalid("f80 becomes longdouble only through a copy")
        return _pad_to_long_double(numpy, view, "G" if size > 10 else "g")
    if letters is not None:
        return numpy.asarray(as_memoryview(view))

    strides = [stride * size for stride in view.strides]
    data = memory_of(view.get_bytes())
    offset = view.offset * size if view.size else 0
    return numpy.ndarray(view.shape, _find_ml_dtype(view), data, offset, strides)


def as_memoryview(exporter: Any) -> memoryview:
    return memoryview(exporter)


def memory_of(data: Any) -> memoryview:
    """The contents of a GLib.Bytes, without a copy."""
    from ._view import View

    return as_memoryview(View.new_contiguous(data, "ui8", [data.get_size()]))


class ArraySource(_native.Exporter):
    """The buffer protocol, __array__ and DLPack, for anything that has a view."""

    if TYPE_CHECKING:

        def get_view(self) -> View: ...

        @property
        def element_type(self) -> Type: ...

    @property
    def view(self) -> View:
        """A read-only window on the elements."""
        return self.get_view()

    @property
    def dtype(self) -> Any:
        """The numpy dtype that np.asarray() gives."""
        from ._view import View

        return _to_numpy(View.new_contiguous(b"", self.element_type, [0]), True).dtype

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        return self.view.tolist()

    def _get_only_element(self) -> Any:
        view = self.view
        if view.size != 1:
            raise TypeError(f"only one element converts to a number, and there are {view.size}")
        return to_python(view.get_element(0))

    # Without these methods, int() and float() would read the buffer as the text of a number.

    def __int__(self) -> int:
        return int(self._get_only_element())

    def __float__(self) -> float:
        return float(self._get_only_element())

    def _explain_copy(self) -> str | None:
        """Why even the view is a copy, if it is."""
        return None

    def _refuse_buffer(self) -> NoReturn:
        """Called by the extension when it cannot export a buffer."""
        if reason := self._explain_copy():
            raise BufferError(reason)

        view = self.view
        raise BufferError(f"no buffer holds {view.element_type}: {_name_conversion(view)}")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False and (reason := self._explain_copy()):
            raise invalid(reason)

        array = _to_numpy(self.view, copy is not False)
        if dtype is None or array.dtype == dtype:
            return array.copy() if copy else array
        if copy is False:
            raise invalid(f"{array.dtype} becomes {dtype} only through a copy")
        return array.astype(dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CPU

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy is False and (reason := self._explain_copy()):
            raise BufferError(reason)

        view = self.view
        kind = dlpack_types().get(with_sign(view.element_type))
        if kind is None:
            raise BufferError(f"DLPack has no {view.element_type}: {_name_conversion(view)}")
        if stream is not None or dl_device not in (None, _CPU):
            raise BufferError("the data is in the memory of the CPU")

        is_versioned = max_version is not None and max_version[0] >= 1
        is_aligned = _native.get_address(view) % min(view.element_type.element_size, 8) == 0
        if copy is False and not is_aligned:
            raise BufferError("the data is not aligned, so DLPack needs a copy")

        is_copy = bool(copy) or not is_aligned
        return _native.export_dlpack(view.copy() if is_copy else view, *kind, is_versioned, is_copy)
