"""The features, series, sequences or texts of a table, by its layout."""

import re
import unicodedata
from typing import Any

import numpy as np
from scipy import sparse

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Indices, Matrix, Rows, Vector
from simgood.readers.cells import some
from simgood.readers.limits import check_limit
from simgood.readers.source import Layout
from simgood.readers.table import BLOCK, Table

STEPS = "steps in one sequence or series"


def object_values(tables: list[Table], layout: Layout) -> tuple[Rows, list[str]]:
    """The rows of the training table and then of any test table, and the notes."""
    train = tables[0]
    for table in tables:
        _check_columns(table, train, layout)
    if layout.kind == "sequences":
        return _sequences(tables, layout)
    if layout.kind == "text":
        return np.concatenate([_texts(table, layout) for table in tables]), []
    if any(sparse.issparse(table.columns[layout.values[0]].cells) for table in tables):
        X, notes = _sparse_features(tables, layout.indices)
        if layout.kind == "features":
            return X, notes
        check_limit(train.name, X.shape[0] * X.shape[1], "feature values")
        X = X.toarray()
    else:
        X, notes = _dense_features(tables, layout)
    if layout.kind == "series":
        return _even_series(train.name, X)
    if missing := int(np.isnan(X).sum()):
        notes.append(
            f"{train.name}: missing numbers, {missing} in all, get the mean of the training rows "
            "in the built-in similarities, and reach any function of your own as NaN."
        )
    return X, notes


def _check_columns(table: Table, train: Table, layout: Layout) -> None:
    check_limit(table.name, len(table), "rows")
    if absent := [name for name in layout.values if name not in table.columns]:
        raise InputError(
            f"{table.name} lacks {some(absent)}; give it the format and the columns of {train.name}"
        )
    if not table.has_header and len(table.columns) > len(train.columns):
        raise InputError(
            f"{table.name} has {len(table.columns)} columns, but {train.name} has "
            f"{len(train.columns)}; give them the same ones, or give both a header"
        )


def feature_names(table: Table, layout: Layout) -> list[str]:
    """For each dense feature, the column that it comes from."""
    names = []
    for column in map(table.columns.__getitem__, layout.values):
        if column.name == BLOCK:
            names += [f"column {j + 1}" for j in range(column.cells.shape[1])]
        elif column.is_vectors:
            names += [f"{column.name}, entry {j + 1}" for j in range(column.cells.shape[1])]
        else:
            names += [column.name] * len(layout.categories.get(column.name, [column.name]))
    return names


def row_sizes(X: Any) -> Vector:
    """The sum of each row's absolute values, which shows a change of units."""
    if sparse.issparse(X):
        return np.asarray(abs(X).sum(axis=1))
    parts = np.array_split(X, X.size // 4_000_000 + 1)  # so that the copies stay small
    return np.concatenate([np.nansum(abs(part), axis=1) for part in parts])


def _dense_features(tables: list[Table], layout: Layout) -> tuple[Matrix, list[str]]:
    size = sum(map(len, tables)) * len(feature_names(tables[0], layout))
    check_limit(tables[0].name, size, "feature values")
    parts, notes = [], []
    for table in tables:
        blocks = {name: _block(table, name, layout) for name in layout.values}
        parts.append(np.column_stack(list(blocks.values())).astype(np.float64, copy=False))
        with_gaps = [name for name, known in layout.categories.items() if known[0] == ""]
        if gaps := sum(blocks[name][:, 0].sum() for name in with_gaps):
            notes.append(f"{table.name}: missing categories, {gaps} in all, count as a category.")
    _check_widths(tables, parts)
    if len(parts) == 1:  # with no copy
        return parts[0], notes
    return np.vstack(parts), notes


def _block(table: Table, name: str, layout: Layout) -> Any:
    if name not in layout.categories:
        return table.numbers(name)
    if (column := table.columns[name]).is_vectors:
        raise InputError(f"{table.name} has vectors in {name!r}, and no categories")
    matches = np.equal.outer(column.categories, layout.categories[name])
    return matches[column.coded[0]]


def _sparse_features(tables: list[Table], indices: Indices | None) -> tuple[Any, list[str]]:
    parts = [sparse.csr_array(table.columns[BLOCK].cells) for table in tables]
    notes = []
    for table, X in zip(tables, parts, strict=True):
        if len(wrong := np.flatnonzero(~np.isfinite(X.data))):
            row = np.searchsorted(X.indptr, wrong[0], side="right")
            raise InputError(f"{table.name}, row {row}: a value is NaN or infinite; correct it")
    if indices is not None:
        for place, (table, X) in enumerate(zip(tables, parts, strict=True)):
            notes += _about_indices(table.name, X.indices, indices)
            is_known = np.isin(X.indices, indices)
            cells = X.tocoo().row[is_known], np.searchsorted(indices, X.indices[is_known])
            parts[place] = sparse.csr_array((X.data[is_known], cells), (len(table), len(indices)))
    _check_widths(tables, parts)
    X = sparse.vstack(parts, format="csr")
    X.eliminate_zeros()
    return X, notes


def svmlight_indices(tables: list[Table]) -> Indices | None:
    """In that format, the features are the indices that either file uses."""
    if tables[0].format != "svmlight":
        return None
    blocks = [table.columns[BLOCK].cells for table in tables if BLOCK in table.columns]
    return np.unique(np.concatenate([sparse.csr_array(X).indices for X in blocks]))


def _about_indices(name: str, found: Indices, known: Indices) -> list[str]:
    if not len(found):
        raise InputError(f"{name} has no entry other than 0")
    notes = [f"{name} is in svmlight format, with the indices {found.min()} to {found.max()}."]
    if unseen := np.setdiff1d(found, known).tolist():
        notes.append(
            f"{WARNING}{name} has indices that training never saw, which were ignored: "
            f"{some(unseen)}. Both files must count from the same number."
        )
    return notes


def _check_widths(tables: list[Table], parts: list[Any]) -> None:
    if parts[-1].shape[1] != parts[0].shape[1] or not parts[0].shape[1]:
        sizes = (f"{t.name} has {X.shape[1]}" for t, X in zip(tables, parts, strict=True))
        raise InputError(f"the features must be the same, and not none, but {' and '.join(sizes)}")


def _sequences(tables: list[Table], layout: Layout) -> tuple[Rows, list[str]]:
    """DNA and protein lose their case and their gaps. Other strings stay as they are."""
    name = tables[0].name
    notes, texts = [], []
    for table in tables:
        if (column := table.columns[layout.values[0]]).is_vectors:
            raise InputError(f"{table.name} has numbers in {column.name!r}, and no sequences")
        texts += column.text
    if layout.is_biological:
        if any(text != text.upper() for text in texts):
            notes.append(f"{name}: the letters were put in upper case.")
        if gaps := sum(text.count("-") + text.count(".") for text in texts):
            notes.append(f"{name}: the gaps of an alignment, {gaps} in all, were removed.")
        texts = [re.sub("[-.]", "", text.upper()) for text in texts]
    if "" in texts:
        places = [f"{table.name}, line {line}" for table in tables for line in table.lines]
        raise InputError(f"{places[texts.index('')]}: the sequence is empty; fill or remove it")
    check_limit(name, max(map(len, texts)), STEPS)
    return np.array(texts), notes


def _texts(table: Table, layout: Layout) -> Rows:
    """Several columns are joined. Accents are composed, as most programs write them."""
    columns = [table.columns[name] for name in layout.values]
    if vectors := [column.name for column in columns if column.is_vectors]:
        raise InputError(f"{table.name} has numbers in {some(vectors)}, and no text")
    joined = map("\n".join, zip(*(column.text for column in columns), strict=True))
    texts = [unicodedata.normalize("NFC", text.strip()) for text in joined]
    if empty := [line for line, text in zip(table.lines, texts, strict=True) if not text]:
        raise InputError(
            f"{table.name}, line {some(empty)}: the text is empty; fill it in, or remove that row "
            "from every file"
        )
    return np.array(texts, object)


def _even_series(name: str, X: Matrix) -> tuple[Matrix, list[str]]:
    """Gaps are interpolated, and a series that ends early is stretched to the common length."""
    steps = X.shape[1]
    check_limit(name, steps, STEPS)
    X = X.copy()
    for row in (uneven := np.flatnonzero(np.isnan(X).any(axis=1))):
        if not len(known := np.flatnonzero(~np.isnan(X[row]))):
            raise InputError(f"{name}: series {row + 1} has no values; remove it")
        X[row] = np.interp(np.linspace(0, known[-1], steps), known, X[row, known])
    if not len(uneven):
        return X, []
    return X, [f"{name}: {len(uneven)} series with gaps or an early end were interpolated."]
