"""Fonts that draw something other than the letters that they are given."""

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_SYMBOL = {
    **dict(zip(map(ord, _LETTERS), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    **dict(zip(b'"$@\\^', "∀∃≅∴⊥", strict=True)),
    **dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2)),
    **dict(enumerate("⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xC4)),
    0xE5: "∑",
    0xF2: "∫",
}
_WINGDINGS = {
    **dict(enumerate("←→↑↓", 0xDF)),
    **dict(enumerate("←→↑↓", 0xE7)),
    **dict(enumerate("⇦⇨⇧⇩⇔⇕", 0xEF)),
    **dict(enumerate("✗✓☒☑", 0xFB)),
    **dict(enumerate("☺😐☹", 0x4A)),
    **dict(zip(b"\x6f\x71\xa8\x6c\x6e\x9f\xa7\xd8", "☐☐☐•••••", strict=True)),
}
_PRIVATE = 0xF000  # where Word keeps such a font's characters


def symbol_font(name: str) -> str:
    """`symbol`, `wingdings` or `dingbats`, or nothing for an ordinary font. A PDF puts a prefix before the name."""
    name = name.rpartition("+")[2].partition(",")[0].strip("'\" ").lower().removesuffix("-regular")
    if name in ("symbol", "symbolmt"):
        return "symbol"
    return name if name == "wingdings" else "dingbats" if name.startswith(("wingdings", "webdings")) else ""


def as_drawn(text: str, font: str) -> str:
    """A character that the font does not have is drawn in another, as itself. An ornament becomes a space."""

    def drawn(character: str) -> str:
        code = ord(character) - _PRIVATE * (_PRIVATE <= ord(character) <= _PRIVATE + 0xFF)
        if not 0x20 < code <= 0xFF:
            return chr(code)
        if font == "symbol":
            return _SYMBOL.get(code, chr(code) if code < 0x80 else character if character.isprintable() else " ")
        return _WINGDINGS.get(code, " ") if font == "wingdings" else " "

    return "".join(map(drawn, text))
