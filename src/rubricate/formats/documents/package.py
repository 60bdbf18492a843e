"""The XML parts of a DOCX or ODT file."""

from io import BytesIO

from lxml import etree

from rubricate.errors import InputError
from rubricate.formats.documents import limits
from rubricate.formats.documents.archive import open_zip, unpack
from rubricate.formats.documents.limits import within

Element = etree._Element
_CHARACTER_AREA = 70  # square points, in ordinary print
_SHORTEST_LINE = 40  # characters
MOST_ANCESTORS = 20  # styles can be based on each other in a circle


class Package:
    def __init__(self, data: bytes, place: str) -> None:
        self._archive = open_zip(BytesIO(data), place)
        self._place = place
        self._tags = 0

    def part(self, name: str) -> Element:
        """The part's root, or an empty element if there is no such part."""
        if name not in self._archive.namelist():
            return etree.Element("absent")
        data = unpack(self._archive, self._archive.getinfo(name), self._place, limits.MOST_MARKUP_BYTES)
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

    def damaged(self) -> InputError:
        return InputError(f"{self._place} is damaged, or not what its name says. Open it and save it again.")


class Backdrop:
    """A floating picture or shape. Without laying out the page, it is taken to lie behind as much text as it could."""

    def __init__(self) -> None:
        self._area = 0.0

    def add(self, width: float, height: float) -> None:
        self._area = max(self._area, width * height)

    def lies_behind(self, paragraph: Element) -> bool:
        """Each paragraph is asked about once, in order."""
        if self._area <= 0:
            return False
        self._area -= _CHARACTER_AREA * max(_SHORTEST_LINE, sum(len(str(text)) for text in paragraph.itertext()))
        return True


def tag(element: Element) -> str:
    """Namespaces differ between versions of a format, and local names do not."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)
