"""The XML parts of a DOCX or ODT file."""

import posixpath
from contextlib import suppress
from io import BytesIO

from lxml import etree

from rubricate.errors import InputError
from rubricate.formats.documents import limits
from rubricate.formats.documents.archive import open_zip, unpack
from rubricate.formats.documents.limits import within

Element = etree._Element
MOST_ANCESTORS = 20  # styles can be based on each other in a circle


class Package:
    def __init__(self, data: bytes, place: str) -> None:
        self._archive = open_zip(BytesIO(data), place)
        self._place = place
        self._tags = 0
        self._links: dict[str, dict[str, str]] = {}
        self.names = set(self._archive.namelist())

    def part(self, name: str) -> Element:
        """The part's root, or an empty element if there is no such part."""
        if name not in self.names:
            return etree.Element("absent")
        data = self.file(name)
        self._tags += data.count(b"<") + data.count(b"=") // 2  # attributes take memory too
        within(self._tags, limits.MOST_TAGS, "XML tags", self._place)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            raise self.damaged() from error
        if root.getroottree().docinfo.internalDTD is not None:
            raise self.damaged()
        return root

    def file(self, name: str) -> bytes:
        return unpack(self._archive, self._archive.getinfo(name), self._place, limits.MOST_MARKUP_BYTES)

    def picture(self, name: str) -> bytes | None:
        with suppress(KeyError, InputError):  # the essay can be read without it
            return self.file(name)
        return None

    def links(self, name: str) -> dict[str, str]:
        """The parts that one part of a DOCX refers to, by their ids."""
        if name not in self._links:
            folder, base = posixpath.split(name)
            self._links[name] = {
                link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
                for link in self.part(f"{folder}/_rels/{base}.rels")
            }
        return self._links[name]

    def damaged(self) -> InputError:
        return InputError(f"{self._place} is damaged, or not what its name says. Open it and save it again.")


def tag(element: Element) -> str:
    """Namespaces differ between versions of a format, and local names do not."""
    return str(element.tag).rpartition("}")[2]


def own_length(paragraph: Element) -> int:
    """How many characters it has, apart from those in the shapes that it holds."""
    inside = set(paragraph.iter("{*}anchor", "{*}Fallback", "{*}pict", "{*}frame", "{*}custom-shape", "{*}rect"))
    outermost = [own for own in inside if inside.isdisjoint(own.iterancestors())]
    return _length(paragraph) - sum(map(_length, outermost))


def _length(element: Element) -> int:
    return sum(len(str(text).strip()) for text in element.itertext())


def attribute(element: Element | None, name: str, default: str = "") -> str:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)
