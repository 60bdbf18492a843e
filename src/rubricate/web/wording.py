"""The library's messages end in a command-line option. On a page they point to the form instead."""

import ast
import re

REWORDINGS = {
    r"(Check them, then|To grade it anyway,|To change it,) add --(accept|replace) \w+\.": r"\1 tick the box above.",
    r"Give your own scores with --scores\.": "Score it on the Review page.",
    r"Train on organization scores, or": "Score it on a few essays, or",
    r" To choose another, use --id-column\.": "",
    r" To choose another, use --text-column\.": "",
    r"there is no 'text' column\.": "it is not clear which column holds the essays.",
    r" (Say which holds .* with|Give) --text-column.*": "",
    r"Give --assignment a title or id": "Copy one into “Assignment”",
    r"Leave out --(points|scale)": r"Leave “\1” empty",
    r"Give --points": "Fill in “Points”",
    r"--header (\w+)=HEADER": r"“\1=its header” under “Headers”",
    r"--scale ('.*?'|\".*?\") --scale ('.*?'|\".*?\")": r"under “Scale”, write lines such as \1 and \2",
    r" `rubricate init` writes one\.": "",
}
COLUMNS_FOUND = re.compile(r"The columns found are: (.*)\. .*--text-column")
QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def for_page(message: str) -> str:
    for pattern, plainer in REWORDINGS.items():
        message = re.sub(pattern, plainer, message)
    return message


def columns_offered(message: str) -> list[str]:
    """The headers to choose from, if the message asks which column holds the essays."""
    found = COLUMNS_FOUND.search(message)
    try:
        return [ast.literal_eval(name) for name in QUOTED.findall(found[1])] if found else []
    except SyntaxError:  # a file's name can imitate the message
        return []
