"""The elements of an IFC file, tessellated in the process that loads IfcOpenShell."""

import pickle
import re
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.element
import numpy as np

from . import Element, Tessellation, refuse_untessellated

MOST_LEVELS = 256
NOT_MATTER = (
    "IfcAnnotation",
    "IfcExternalSpatialElement",
    "IfcFeatureElementSubtraction",
    "IfcGrid",
    "IfcPort",
    "IfcPositioningElement",
    "IfcSpace",
    "IfcSpatialZone",
    "IfcStructuralActivity",
    "IfcStructuralItem",
    "IfcVirtualElement",
)
# Kinds of representation that have no faces.
DRAWINGS = re.compile(r"curve|annotation|point|geometricset|boundingbox|lightsource|segment", re.I)
# The levels that a part's name leaves out, and its path keeps.
ABOVE_STOREYS = ("IfcProject", "IfcSite", "IfcBuilding")


def convert(source: str, target: str, deflection: float) -> None:
    """Pickles the tessellation, or the reason why there is none."""
    result: Tessellation | ValueError
    try:
        result = tessellate(source, deflection)
    except ValueError as error:
        result = error
    Path(target).write_bytes(pickle.dumps(result))


def tessellate(path: str, deflection: float) -> Tessellation:
    log = ifcopenshell.logger()
    log.output_format(log.FMT_INMEMORY)
    log.verbosity(log.LOG_ERROR)
    model = parse(path, log)
    products = {
        product.id(): product
        for product in model.by_type("IfcProduct")
        if product.Representation and not any(map(product.is_a, NOT_MATTER))
    }
    result = Tessellation(1.0, deflection)
    settings = ifcopenshell.geom.settings()
    settings.set("mesher-linear-deflection", result.deflection)
    shapes = ifcopenshell.geom.iterator(settings, model, include=[*products.values()], logger=log)
    placed = []
    for shape in shapes if products else ():
        if shape.geometry.faces:
            mesh = result.index_of(shape.geometry.verts, shape.geometry.faces)
            matrix = np.reshape(shape.transformation.matrix, (4, 4)).T.copy()
            placed.append((shape.id, mesh, matrix))

    failed = {number for number, product in products.items() if body_items(product)}
    failed -= {number for number, _, _ in placed}
    # An element may also lose only some of its items, which the log alone tells.
    if faulty := faulty_instances(log):
        for number, product in products.items():
            roots = filter(None, [product.ObjectPlacement, *body_items(product)])
            used = {instance.id() for root in roots for instance in model.traverse(root)}
            if faulty & {number, *used}:
                failed.add(number)
    refuse_untessellated([describe(products[number]) for number in sorted(failed)])

    for number, mesh, matrix in sorted(placed, key=lambda entry: entry[0]):
        product = products[number]
        levels = hierarchy(product)
        below = [level for level in levels[:-1] if not any(map(level.is_a, ABOVE_STOREYS))]
        name, whole = (
            "/".join(level.Name or level.is_a() for level in chain)
            for chain in ([*below, product], levels)
        )
        element = Element(mesh, matrix, name, whole, product.GlobalId or "", product.is_a())
        result.elements.append(element)
    return result


def parse(path: str, log: Any) -> Any:
    try:
        model = ifcopenshell.open(path, format=".ifc", logger=log)
    except ifcopenshell.Error as error:
        cause = next((message.message for message in log.log_messages()), error)
        raise ValueError(f"it is malformed: {cause}") from error
    # The parser goes on without an instance that it cannot make sense of, or find.
    for message in log.log_messages():
        raise ValueError(f"it is malformed: {message.message}")
    return model


def faulty_instances(log: Any) -> set[int]:
    texts = (message.instance or message.product for message in log.log_messages())
    return {int(match[1]) for text in texts if (match := re.match(r"#(\d+)", text))}


def body_items(product: Any) -> list[Any]:
    return [
        item
        for shape in product.Representation.Representations
        if shape.RepresentationIdentifier in ("Body", "Body-FallBack", "Facetation", None)
        and shape.Items
        and not DRAWINGS.search(kind_of(shape))
        for item in shape.Items
    ]


def kind_of(shape: Any) -> str:
    item = shape.Items[0]
    source = item.MappingSource.MappedRepresentation if item.is_a("IfcMappedItem") else shape
    return source.RepresentationType or ""


def hierarchy(product: Any) -> list[Any]:
    """From the project down to `product`."""
    levels = [product]
    while parent := ifcopenshell.util.element.get_aggregate(
        levels[-1]
    ) or ifcopenshell.util.element.get_container(levels[-1]):
        if len(levels) > MOST_LEVELS:
            raise ValueError(f"{describe(product)} nests beyond the limit of {MOST_LEVELS} levels")
        levels.append(parent)
    return levels[::-1]


def describe(product: Any) -> str:
    return f'{product.is_a()} "{product.Name or ""}" ({product.GlobalId})'
