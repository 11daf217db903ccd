# SPDX-License-Identifier: LGPL-2.1-or-later
"""How two models differ."""

from __future__ import annotations

from typing import Any

from . import _c as C
from . import _native
from ._base import Wrapper, getter
from ._document import Constant, Document, load
from ._files import Path
from ._errors import name_keywords
from ._typelib import Mlattr

__all__ = ["Change", "Comparison", "diff"]


class Change(Wrapper, C.Change):
    """One finding. It is about the program if it has no constant before or after."""

    subject: str = getter(C.Change.get_subject)
    detail: str = getter(C.Change.get_detail)
    before: Constant | None = getter(C.Change.get_before)
    after: Constant | None = getter(C.Change.get_after)
    n_different: int = getter(C.Change.get_n_different)
    largest_error: float = getter(C.Change.get_largest_error)

    @property
    def kind(self) -> int:
        """A ChangeKind."""
        return self.get_kind()

    @property
    def relative_error(self) -> float:
        """The Euclidean norm of the difference, over that of the constant before."""
        return self.get_relative_error()

    def __str__(self) -> str:
        line = f"{C.change_kind_to_string(self.kind):8}{self.subject}"
        return f"{line}: {self.detail}" if self.detail else line

    def __repr__(self) -> str:
        return f"Change({C.change_kind_to_string(self.kind)}, {self.subject!r})"


class Comparison(Wrapper, C.Comparison):
    """The findings of diff(). It is true if there are any."""

    @property
    def verdict(self) -> int:
        """A Verdict."""
        return self.get_verdict()

    @property
    def is_same(self) -> bool:
        return self.verdict == C.Verdict.SAME

    @property
    def is_complete(self) -> bool:
        """Whether nothing was left out. The summary says what was."""
        return self._c_is_complete()

    @property
    def summary(self) -> str:
        return name_keywords(self.get_summary())

    @property
    def changes(self) -> list[Change]:
        model: Any = self
        return [_native.wrap(model.get_item(i)) for i in range(model.get_n_items())]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.changes), self.summary])

    def __repr__(self) -> str:
        return f"Comparison({self.summary!r})"


def _open(model: Any) -> Document:
    return Document(model) if isinstance(model, Mlattr.Document) else load(model)


def diff(
    before: Document | Path,
    after: Document | Path,
    *,
    rtol: float = 0,
    atol: float = 0,
    constants_only: bool = False,
    cancellable: Any = None,
) -> Comparison:
    """Compares the constants of two models, and the programs around them.

    The tolerances are those of numpy.isclose(), and apply to floats and to weights.
    """
    a, b = _open(before), _open(after)
    return Comparison.new(a, b, rtol, atol, constants_only, cancellable, None)
