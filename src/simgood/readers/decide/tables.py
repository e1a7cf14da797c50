"""Any contents as a table. A frame or an array keeps its types, and never goes through text."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from simgood.core.errors import InputError
from simgood.readers.cells import are_distinct, is_number, some
from simgood.readers.decide.grids import grid_table
from simgood.readers.decide.roles import LABEL_NAMES
from simgood.readers.decide.vectors import stacked, text_column
from simgood.readers.limits import check_limit, check_shape, flattened
from simgood.readers.options import Dialect
from simgood.readers.parse.contents import Arrays, Contents, Frame, Grid
from simgood.readers.parse.files import parse
from simgood.readers.table import BLOCK, ROW_NAME, Column, Table, by_name


def as_table(contents: Contents, transpose: bool, known: Collection[str] | None = None) -> Table:
    if transpose and contents.format in ("svmlight", "FASTA"):
        raise InputError(f"{contents.name} has a record for each object; leave out --transpose")
    if isinstance(contents, Grid):
        table = grid_table(contents, transpose, known)
    elif isinstance(contents, Frame):
        table = _frame_table(contents, transpose)
    else:
        assert isinstance(contents, Arrays)
        table = _array_table(contents, transpose)
    if not len(table) or not table.columns:
        raise InputError(f"{table.name} has no rows, or no columns")
    if transpose:
        return table.noting(f"{table.name} was transposed.")
    return table


def side_table(item: Any, what: str, dialect: Dialect, has_named_columns: bool = False) -> Table:
    """Labels, IDs, groups or weights, from a file, a table, a mapping or a sequence."""
    if isinstance(item, dict):
        item = pd.Series(item).rename_axis("id")
    if isinstance(item, pd.Series):
        item = item.to_frame(what)
    if not isinstance(item, str | os.PathLike | pd.DataFrame):
        return _vector_table(f"the {what}s", {what: np.asarray(item, object)}, what)
    contents = parse(item, f"the {what}s", dialect)
    if dialect.delimiter and isinstance(contents, Grid) and max(map(len, contents.rows)) == 1:
        contents = parse(
            item, contents.name, replace(dialect, delimiter=None)
        )  # that was the data's
    if isinstance(contents, Arrays):
        return _vector_table(contents.name, contents.arrays, what)
    if not isinstance(contents, Grid):
        return as_table(contents, transpose=False)
    if not has_named_columns and _has_phrases(contents):
        contents = replace(contents, rows=[[" ".join(row)] for row in contents.rows])
    if not has_named_columns and _has_decimal_commas(contents):
        contents = replace(contents, rows=[[",".join(row)] for row in contents.rows])
    is_one_line = len(contents.rows) == 1 and len(contents.rows[0]) > 3
    return as_table(contents, transpose=is_one_line)


def _vector_table(name: str, arrays: dict[str, Any], what: str) -> Table:
    vectors = {key: np.squeeze(array) for key, array in arrays.items()}
    shapes = sorted({vector.shape for vector in vectors.values()})
    if len(shapes) != 1 or len(shapes[0]) != 1 or not shapes[0][0]:
        remedy = ""
        if what == "label" and len(shapes) == 1 and len(shapes[0]) == 2:
            axis = int(np.argmin(shapes[0]))
            remedy = f"; if they are one-hot, save labels.argmax(axis={axis}) instead"
        raise InputError(f"{name} must have one {what} per row, but has the shape {shapes}{remedy}")
    return Table(name, by_name(_vector_columns(name, vectors)), range(1, shapes[0][0] + 1), "array")


def _has_phrases(grid: Grid) -> bool:
    """Labels of several words, and no table: no column has IDs, and no header names the label."""
    first, *rows = grid.rows
    names_the_label = len(first) > 1 and any(map(LABEL_NAMES.fullmatch, first))
    if grid.delimiter != " " or not rows or names_the_label:
        return False
    has_ids = any(map(are_distinct, zip(*rows, strict=False)))
    return not has_ids and not all(map(is_number, rows[0]))


def _has_decimal_commas(grid: Grid) -> bool:
    """One column of them is cut in two. Then the first part is no ID, and the second no class."""
    first, *rows = grid.rows
    pairs = [row for row in rows if len(row) == 2]
    has_two_titles = len(first) > 1 and not is_number(first[0])
    if grid.delimiter != "," or has_two_titles or not pairs:
        return False
    if not all(is_number(",".join(row)) for row in rows):
        return False
    wholes, fractions = zip(*pairs, strict=True)
    return not are_distinct(wholes) and len(set(fractions)) > min(len(pairs) / 3, 8)


def _frame_table(contents: Frame, transpose: bool) -> Table:
    name, frame = contents.name, contents.frame
    check_limit(name, frame.size, "feature values")
    if transpose and len(frame.columns):
        if any(map(pd.api.types.is_list_like, frame.iloc[:, 0])):
            raise InputError(f"{name} has a list for each object; leave out --transpose")
        if not pd.api.types.is_numeric_dtype(frame.iloc[:, 0]):  # it has the titles
            frame = frame.set_index(frame.columns[0])
        frame = frame.T
    lines = contents.lines
    if transpose or not lines:
        lines = range(1, len(frame) + 1)
    index = list(map(_row_name, frame.index))
    columns = _frame_columns(name, frame)
    is_default = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    if not is_default:
        columns.insert(0, Column(str(frame.index.name or ROW_NAME), np.array(index, object)))
    table = Table(name, by_name(columns), lines, contents.format, notes=contents.notes)
    if contents.format == "pandas":
        return replace(table, index=index)
    return table


def _row_name(key: object) -> str:
    if isinstance(key, tuple):
        return " ".join(map(str, key))
    return str(key)


def _frame_columns(name: str, frame: pd.DataFrame) -> list[Column]:
    if len(frame.columns) and all(isinstance(kind, pd.SparseDtype) for kind in frame.dtypes):
        return [Column(BLOCK, _block(name, frame.sparse.to_coo()))]  # type: ignore[attr-defined]
    return [_column(name, str(title), cells) for title, cells in frame.items()]


def _column(table: str, name: str, cells: "pd.Series[Any]") -> Column:
    if cells.dtype == object:
        cells = cells.infer_objects()
    if pd.api.types.is_complex_dtype(cells):
        raise InputError(f"{table}: {name!r} holds complex numbers; give real ones")
    if cells.dtype.kind in "iuf":
        if cells.hasnans:
            return Column(name, cells.to_numpy(np.float64, na_value=np.nan))
        return Column(name, cells.to_numpy())
    values = [None if gap else cell for cell, gap in zip(cells.tolist(), cells.isna(), strict=True)]
    first = next((value for value in values if value is not None), None)
    if isinstance(first, list | tuple | np.ndarray):
        if (matrix := stacked(table, name, values)) is not None:
            return Column(name, matrix)
        return Column(name, np.array([f"list {value}" for value in values], object))
    text = np.array(["" if value is None else str(value).strip() for value in values], object)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return Column(name, text, nominal=True)
    return text_column(table, name, text, ".")


def _array_table(contents: Arrays, transpose: bool) -> Table:
    """The one matrix, with the vectors that have an entry for each of its rows."""
    name, arrays = contents.name, contents.arrays
    is_svmlight = contents.format == "svmlight"
    has_several = len(arrays) > 1 and not is_svmlight
    if has_several:  # alone, one column is one feature
        arrays = arrays | {key: np.squeeze(a) for key, a in arrays.items() if not issparse(a)}
    main = _main_array(name, arrays)
    M = arrays[main]
    if not is_svmlight:  # whose unused indices are no columns
        check_shape(name, M.shape, getattr(M, "nnz", None))
    if M.ndim > 2:
        M = M.reshape(flattened(M.shape))
    if is_condensed := M.ndim == 1:
        M = from_condensed(name, M)
        contents = contents.noting(f"{name} is a condensed matrix of {len(M)} rows.")
    if transpose:
        M = M.T
    block = Column(BLOCK, _block(name, M))

    vectors = {key: array for key, array in arrays.items() if array.ndim == 1 and key != main}
    beside = {key: array for key, array in vectors.items() if len(array) == M.shape[0]}
    columns = by_name([*_vector_columns(name, beside), block])
    lines = contents.lines or range(1, M.shape[0] + 1)
    table = Table(name, columns, lines, contents.format, is_matrix=is_condensed)
    if has_several:
        return table.noting(*contents.notes, _about_arrays(name, main, M.shape, vectors))
    return table.noting(*contents.notes)


def _main_array(name: str, arrays: dict[str, Any]) -> str:
    """The only matrix of numbers, or else the longest vector."""
    numeric = {key: a for key, a in arrays.items() if a.dtype.kind in "biufc" and a.ndim}
    matrices = [key for key, array in numeric.items() if array.ndim > 1]
    main = matrices or sorted(numeric, key=lambda key: numeric[key].size)[-1:]
    shapes = Counter(array.shape for array in numeric.values())
    if main and shapes[numeric[main[0]].shape] > 3:
        raise InputError(
            f"{name} holds {len(numeric)} arrays, {some(list(numeric))}, and no single matrix. If "
            "each is one row, stack them: f = numpy.load(FILE); numpy.savez('rows.npz', "
            "X=numpy.stack([f[key].ravel() for key in f]), id=list(f)). If each is a column, save "
            "a table"
        )
    if len(main) != 1:
        raise InputError(
            f"{name} must hold one matrix of numbers, but holds {some(main) or 'none'}; "
            "save one in each file, and give the others to --labels, --test or --test-labels. "
            "A vector of labels may stay beside its rows, but one-hot labels need argmax first"
        )
    return main[0]


def _about_arrays(name: str, main: str, shape: tuple[int, int], vectors: dict[str, Any]) -> str:
    across = [key for key, vector in vectors.items() if len(vector) == shape[1]]
    if across and shape[0] not in map(len, vectors.values()):
        return (
            f"{name}: {across[0]!r} is not used, as it has one entry for each column of "
            f"{main!r}, and not for each row. If the samples are the columns, pass --transpose."
        )
    return f"{name}: the matrix is {main!r}."


def _vector_columns(table: str, vectors: dict[str, Any]) -> list[Column]:
    decoded = {key: v.astype(str) for key, v in vectors.items() if v.dtype.kind == "S"}
    return [_column(table, key, pd.Series(v.tolist())) for key, v in (vectors | decoded).items()]


def from_condensed(name: str, vector: Any) -> Any:
    """The upper triangle row by row, as from SciPy's pdist."""
    n = round((1 + (1 + 8 * len(vector)) ** 0.5) / 2)
    if n * (n - 1) // 2 != len(vector) or n < 3:
        raise InputError(
            f"{name} has {len(vector)} numbers in one line, which is no condensed matrix of "
            "n(n − 1)/2; if they are one feature, save them as a column, and pass --kind features"
        )
    M = np.full((n, n), np.nan, np.result_type(vector, np.float64))
    M[np.triu(np.ones((n, n), dtype=bool), 1)] = vector
    return M


def _block(name: str, M: Any) -> Any:
    if M.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers; give real ones")
    if not issparse(M):
        return M.astype(np.float64, copy=False)
    try:
        if hasattr(M, "check_format"):  # compiled code would trust its indices
            M.check_format()
    except ValueError as error:
        raise InputError(f"{name} is a damaged sparse matrix ({error}); save it again") from None
    rows = csr_array(M, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    return rows
