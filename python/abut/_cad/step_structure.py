"""What a STEP file says that it holds, to hold its tessellation against."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from .exchange import COMMENT, STRING

ENTITY = re.compile(
    rb"%s|%s|#(\d+)\s*=[\s(]*(\w+)((?:[^;'/]+(?![^;'/])|%s|%s|/(?!\*))*);"
    % (STRING, COMMENT, STRING, COMMENT),
    re.S,
)
QUOTED = re.compile(rb"(%s)|%s" % (STRING, COMMENT), re.S)
REFERENCE = re.compile(rb"#(\d+)")
STRUCTURAL = re.compile(
    rb"PRODUCT|OCCURRENCE|REPRESENTATION|SHELL|BREP|SOLID|FACE_SET|SURFACE_MODEL|MAPPED_ITEM"
    rb"|TESSELLATED|DOCUMENT|EXTERNAL|INVISIBILITY"
)
SOLID = re.compile(rb"(BREP|VOIDS|SOLID|TESSELLATED_SHELL)$|_SOLID_")
CURVED = re.compile(
    rb"CIRCLE|ELLIPSE|PARABOLA|HYPERBOLA|SPLINE|BEZIER|UNIFORM_|BOUNDED_|OFFSET_|ICAL_SURFACE"
    rb"|TOROIDAL_SURFACE|SURFACE_OF_"
)
MODEL_FILE = re.compile(
    rb"\.(ste?p|stpz|p21|jt|ige?s|x_[tb]|sld(prt|asm)|cat(part|product))'", re.I
)
LINKS = (b"NEXT_ASSEMBLY_USAGE_OCCURRENCE", b"SHAPE_DEFINITION_REPRESENTATION")
MOST_LEVELS = 256


@dataclass(frozen=True)
class Entity:
    """An instance of the data section. `span` is where its statement lies in the file."""

    kind: bytes
    strings: list[bytes]
    references: list[int]
    span: tuple[int, int]


@dataclass
class Bodies:
    """The faces of a product in all its places, and the fewest that a lost body would take."""

    places: int = 0
    placed_faces: int = 0
    least_loss: float = math.inf


class Structure:
    """The products of a file, how often each is placed, and how many faces it has."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.entities: dict[int, Entity] = {}
        kinds = set()
        is_structural = cache(STRUCTURAL.search)
        for match in ENTITY.finditer(text):
            number, kind, rest = match.groups()
            kinds.add(kind)
            if number and is_structural(kind):
                strings = [string for string in QUOTED.findall(rest) if string]
                references = [int(n) for n in REFERENCE.findall(QUOTED.sub(b"", rest))]
                if kind in LINKS and len(references) < 2:
                    raise ValueError(f"it is malformed: #{int(number)} does not name both its ends")
                self.entities[int(number)] = Entity(kind, strings, references, match.span())
        self.is_curved = any(kind and CURVED.search(kind) for kind in kinds)

    def of_kind(self, kind: bytes) -> Iterator[Entity]:
        return (entity for entity in self.entities.values() if entity.kind == kind)

    def other_files(self) -> list[str]:
        """The models that it refers to."""
        names = (
            string[1:-1].decode(errors="replace")
            for entity in self.entities.values()
            if b"DOCUMENT" in entity.kind or b"EXTERNAL" in entity.kind
            for string in entity.strings
            if MODEL_FILE.search(string)
        )
        return list(dict.fromkeys(names))

    def product_of(self, number: int) -> int | None:
        """The product of a definition or of its shape. None for the shape of a placement."""
        for _ in range(4):  # shape, definition, formation, product
            entity = self.entities.get(number)
            if entity is None or not entity.kind.startswith(b"PRODUCT") or not entity.references:
                return None
            if entity.kind == b"PRODUCT":
                return number
            number = entity.references[0]
        return None

    def name_of(self, product: int) -> bytes:
        """Its name, or else its id, as the file writes it."""
        texts = [string[1:-1].strip() for string in self.entities[product].strings[:2]]
        return next(filter(None, reversed(texts)), b"")

    def bodies(self) -> dict[int, Bodies]:
        """By product, for those that have any."""
        parents = defaultdict(list)
        for usage in self.of_kind(b"NEXT_ASSEMBLY_USAGE_OCCURRENCE"):
            parent, child = usage.references[:2]
            parents[child].append(parent)
        places: dict[int, int] = {}
        levels_above: dict[int, int] = {}

        def count_places(definition: int, depth: int) -> int:
            if depth + levels_above.get(definition, 0) > MOST_LEVELS:
                raise ValueError(
                    "its products contain themselves, "
                    f"or nest beyond the limit of {MOST_LEVELS} levels"
                )
            if definition not in places:
                above = parents[definition]
                places[definition] = sum([count_places(p, depth + 1) for p in above]) or 1
                levels_above[definition] = max((levels_above[p] + 1 for p in above), default=0)
            return places[definition]

        # A relationship with no transformation joins two representations of one product.
        joined: dict[int, list[int]] = defaultdict(list)
        for relation in self.of_kind(b"SHAPE_REPRESENTATION_RELATIONSHIP"):
            for end in relation.references:
                joined[end] += relation.references
        bodies: dict[int, Bodies] = defaultdict(Bodies)
        for link in self.of_kind(b"SHAPE_DEFINITION_REPRESENTATION"):
            shape, representation = link.references[:2]
            product = self.product_of(shape)
            sizes = self.body_sizes({representation, *joined[representation]})
            if product is not None and sizes:
                count = count_places(self.entities[shape].references[0], 0)
                bodies[product].places = max(bodies[product].places, count)
                bodies[product].placed_faces += count * sum(sizes)
                bodies[product].least_loss = min(bodies[product].least_loss, count * min(sizes))
        return bodies

    def body_sizes(self, representations: set[int]) -> list[int]:
        """The number of faces of each shell. A solid of another kind counts as one face."""
        pending, seen, sizes = list(representations), set(representations), []
        while pending:
            entity = self.entities.get(pending.pop())
            if entity is None or entity.kind == b"MAPPED_ITEM":
                continue
            below = {number for number in entity.references if number in self.entities}
            if entity.kind in (b"CLOSED_SHELL", b"OPEN_SHELL"):
                sizes.append(len(entity.references))
            elif not below and SOLID.search(entity.kind):
                sizes.append(1)
            else:
                pending += below - seen
                seen |= below
        return [size for size in sizes if size]

    def tagged(self) -> bytes:
        """The file with nothing hidden, and each product and placement named "<number> <name>"."""
        pieces, done = [], 0
        for number, entity in self.entities.items():
            start, end = entity.span
            if entity.kind == b"NEXT_ASSEMBLY_USAGE_OCCURRENCE":
                product = self.product_of(entity.references[1])
            else:
                product = number if entity.kind == b"PRODUCT" else None
            if product is not None:
                tag = b"'%d %s'" % (product, self.name_of(product))
                listed = b",".join(b"#%d" % reference for reference in entity.references)
                rest = b"(%s)" % listed if product == number else listed + b",$"
                statement = b"#%d=%s(%s,%s,%s,%s);" % (number, entity.kind, tag, tag, tag, rest)
            elif entity.kind == b"INVISIBILITY":
                statement = b""
            else:
                continue
            pieces += [self.text[done:start], statement]
            done = end
        return b"".join([*pieces, self.text[done:]])
