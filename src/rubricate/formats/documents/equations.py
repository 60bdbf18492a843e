"""Equations, in Word's OMML or in MathML, as one would type them on a line: (a+b)/2, x², √(x+1)."""

import re
from collections.abc import Callable, Sequence
from typing import Any

RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_TERM = re.compile(r"√?(?:\d*[.,]?\d+|[^\W\d⁰-⁹¹²³]+\d*|\([^()]*\))[⁰-⁻¹²³]*|.?")
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))  # operators that only say how to read the others


def omml(element: Any, run: Callable[[Any], str]) -> str:
    """`run` gives what shows of a run of text."""

    def each(name: str, parent: Any = element) -> list[str]:
        return [omml(child, run) for child in parent if _name(child) == name]

    def part(name: str) -> str:
        return "".join(each(name))

    def setting(name: str, default: str) -> str:
        found = element.find(f"{{*}}{_name(element)}Pr/{{*}}{name}")
        return default if found is None else next(iter(found.attrib.values()), "")

    match _name(element):
        case "r":
            return run(element)
        case "f":
            return _fraction(part("num"), part("den"))
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
        case "sSub" | "sSup" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripts("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return _scripts(part("e"), part("lim"), "")
        case "limUpp":
            return _scripts(part("e"), "", part("lim"))
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            return part("fName") + _grouped(part("e"), " ")
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return _grouped(part("e")) + "\u0305"
        case "m":
            return _matrix([each("e", row) for row in element if _name(row) == "mr"])
        case "eqArr":
            return "; ".join(each("e")).replace("&", "")
        case "oMathPara":
            return "\n".join(each("oMath"))
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
        case name if name in ("del", "moveFrom") or name.endswith("Pr"):
            return ""
    return _joined([(_name(child) == "f", omml(child, run)) for child in element])


def mathml(element: Any) -> str:
    if (name := _name(element)) in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name == "mtable":
        return _matrix([[mathml(cell) for cell in row] for row in element])
    parts = [mathml(child) for child in element]
    first, second, third, *_ = *parts, "", "", ""
    match name:
        case "mfrac":
            return _fraction(first, second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msqrt":
            return _root("".join(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return (
                f"{element.get('open', '(')}{element.get('separators', ',')[:1].join(parts)}{element.get('close', ')')}"
            )
        case "mspace":
            return " "
    own = (element.text or "").translate(_INVISIBLE)
    return (own if name == "mtext" else own.strip()) + _joined(
        [(_name(child) == "mfrac", text) for child, text in zip(element, parts, strict=True)]
    )


def _joined(parts: Sequence[tuple[bool, str]]) -> str:
    """A fraction is kept apart from a term beside it, so that 2 and a half is not 21/2."""
    text = ""
    for n, (is_fraction, part) in enumerate(parts):
        following = "".join(own for _, own in parts[n + 1 : n + 3])[:1]
        if is_fraction and (following.isalnum() or following in ("(", "√")):
            part = f"({part})"
        text += " " * (is_fraction and text[-1:].isalnum()) + part
    return text


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}" if above or below else ""


def _scripts(base: str, below: str, above: str) -> str:
    base = _grouped(base) if above and re.search(r"\w[-+/]\w", base) else base
    below = below if below.isdigit() and base[-1:].isalpha() else below and f"_{_grouped(below)}"  # as in H2O
    return base + below + (raised(above) or (above and f"^{_grouped(above)}"))


def raised(text: str) -> str:
    """A whole number in raised digits. Nothing for any other text."""
    return text.translate(RAISED) if re.fullmatch("[-−+]?[0-9]+[-−+]?|[-−+]", text) else ""


def _root(inside: str, degree: str) -> str:
    return f"{raised(degree) or degree}√{_grouped(inside)}"


def _matrix(rows: list[list[str]]) -> str:
    return "; ".join(", ".join(row) for row in rows)


def _grouped(text: str, gap: str = "") -> str:
    return gap * (text[:1] != "(") + text if _TERM.fullmatch(text := text.strip()) else f"({text})"


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]
