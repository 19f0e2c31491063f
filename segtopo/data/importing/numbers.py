"""Counts as they are typed: 1234, 1,234, 1 234, 1234.0, or 1234(r5678) with a revision mark."""

import pandas as pd

from segtopo.base.errors import SegtopoError


def has_fractions(cells: pd.Series, decimal: str) -> bool:
    """Whether any cell can only be a fraction written with this mark."""
    return bool(
        cells.astype("str").str.fullmatch(rf"(0|\d{{4,}})[{decimal}]\d+|\d+[{decimal}]\d\d?").any()
    )


def parse_counts(cells: pd.Series, decimal: str = ".", fractional: bool = False) -> pd.Series:
    """Numbers, and NaN where a cell holds none.

    `decimal` is the mark that the table should use, and `fractional` whether any column is known to use it.
    """
    if pd.api.types.is_numeric_dtype(cells):
        return cells.astype("float64")
    if cells.astype("str").str.fullmatch(r"[0-9]+").all():
        return cells.astype("str").astype("float64")
    text = (
        cells.astype("str")
        .str.normalize("NFKC")
        .str.replace(r"\(r\d+\)$|^['+]|[\s\u00a0\u202f’]|'", "", regex=True)
    )
    thousands = "[,]" if decimal == "." else "[.]"
    if has_fractions(text, thousands[1]):
        thousands, decimal = f"[{decimal}]", thousands[1]
    if not (fractional or has_fractions(text, decimal)):
        doubtful = text[text.str.fullmatch(rf"[1-9]\d{{0,2}}[{decimal}]\d{{3}}")]
        # Beside plain numbers under 1,000, a mark on only the longer ones can only group digits.
        if (
            len(doubtful)
            and text.str.fullmatch(r"\d{1,3}").any()
            and not text.str.fullmatch(r"\d{4,}").any()
        ):
            thousands = "[.,]"
        elif len(doubtful):
            raise SegtopoError(
                f"line {doubtful.index[0]} has {doubtful.iloc[0]} in column {cells.name}, which may "
                "be thousands or a fraction; save counts without separators"
            )
    grouped = text.str.fullmatch(rf"\d{{1,3}}({thousands}\d{{3}})+([{decimal}]\d+)?")
    text = text.mask(grouped, text.str.replace(thousands, "", regex=True))
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce").astype("float64")
