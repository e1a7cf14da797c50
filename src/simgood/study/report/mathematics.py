"""Sentences with mathematics in them. It is written in Unicode, between dollar signs."""

import re

GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "ε": "epsilon", "η": "eta", "φ": "phi"}
GREEK |= {"π": "pi", "ρ": "rho", "τ": "tau"}
SYMBOLS = str.maketrans(
    {letter: rf"\{name} " for letter, name in GREEK.items()}
    | {
        "½": r"\frac12 ",
        "¼": r"\frac14 ",
        "±": r"\pm ",
        "≤": r"\le ",
        "≥": r"\ge ",
        "×": r"\times ",
    }
    | {"′": "'", "−": "-", "*": "^*", "|": r"\mid ", "%": r"\%"}
)
SUBSCRIPTS, SUPERSCRIPTS, DIGITS = "₀₁₂₃₄₅₆₇₈₉₋", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"
TEXT = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}", "–": "--"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def number(value: float, digits: int = 1) -> str:
    """To so many significant digits. A tiny or huge one gets a power of ten, as in 2 × 10⁻¹⁶."""
    rounded = float(f"{value:.{digits}g}")
    mantissa, _, exponent = f"{rounded:g}".partition("e")
    if not exponent:
        return mantissa
    power = "10" + str(int(exponent)).translate(str.maketrans(DIGITS, SUPERSCRIPTS))
    return power if mantissa == "1" else f"{mantissa} × {power}"


def as_plain(sentence: str) -> str:
    return sentence.replace("$", "")


def as_latex(sentence: str) -> str:
    parts = sentence.split("$")
    parts[0::2] = map(escaped, parts[0::2])
    parts[1::2] = map(_formula, parts[1::2])
    return "$".join(parts)


def escaped(text: str) -> str:
    """Text with no mathematics in it, such as a user's."""
    return text.translate(TEXT)


def _formula(formula: str) -> str:
    formula = re.sub(r"√\(([^()]*)\)|√(\w)", r"\\sqrt{\1\2}", formula)
    formula = re.sub(r"\b(min|ln|Pr)\b", r"\\\1", formula)
    for mark, small in [("_", SUBSCRIPTS), ("^", SUPERSCRIPTS)]:
        formula = re.sub(f"[{small}]+", mark + r"{\g<0>}", formula)
        formula = formula.translate(str.maketrans(small, DIGITS))
    return re.sub(r" +(?![a-zA-Z])", "", formula.translate(SYMBOLS))
