"""STEP, in millimetres, through cascadio."""

import json
import re
import struct
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from . import Element, Tessellation, refuse_untessellated
from .exchange import read_exchange
from .process import require, run_apart
from .step_structure import Structure

DEFAULT_DEFLECTION = 0.01
MILLIMETRES_IN_A_METRE = 1000.0
MOST_PLACED_FACES = 500_000_000
COMPONENT_TYPES = {5121: "<u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
# With a primitive for each face, so that the faces can be counted.
CONVERT = "import cascadio; cascadio.step_to_glb('in', 'out', {!r}, merge_primitives=False)"


def tessellate(path: Path, deflection: float | None) -> Tessellation:
    require("cascadio")
    structure = Structure(read_exchange(path))
    if others := structure.other_files():
        raise ValueError(
            f"it refers to {', '.join(others[:5])}, and other files are not read: "
            "export the assembly as one file"
        )
    expected = structure.bodies()
    if sum(bodies.placed_faces for bodies in expected.values()) > MOST_PLACED_FACES:
        raise ValueError(f"it has more than the limit of {MOST_PLACED_FACES} triangles")
    deflection = deflection or DEFAULT_DEFLECTION
    result = Tessellation(1 / MILLIMETRES_IN_A_METRE, deflection if structure.is_curved else 0.0)
    assembly = Assembly(convert(structure.tagged(), deflection), result)
    failed = []
    for product, bodies in expected.items():
        lost = bodies.placed_faces - assembly.faces[product]
        # Healing may drop a face of no area, which leaves its solid closed.
        least_loss = bodies.least_loss if assembly.is_closed.get(product) else 1
        if lost >= least_loss or (lost > 0 and assembly.places[product] < bodies.places):
            failed.append(f'"{structure.name_of(product).decode()}" (#{product})')
    refuse_untessellated(failed)
    return result


def convert(step: bytes, deflection: float) -> bytes:
    glb, said = run_apart("OpenCASCADE", CONVERT.format(deflection), step)
    if error := re.search(r"ERR Step\w+ : (.*?)[\s*]*$", said, re.M):
        raise ValueError(f"it is malformed or cut off: {error[1]}")
    return glb


class Assembly:
    """Adds the parts of cascadio's GLB to a tessellation, and counts their places and faces."""

    def __init__(self, glb: bytes, result: Tessellation) -> None:
        self.result = result
        self.places: Counter[int] = Counter()
        self.faces: Counter[int] = Counter()
        self.is_closed: dict[int, bool] = {}
        if not glb:
            return
        (length,) = struct.unpack_from("<I", glb, 12)
        self.gltf = json.loads(glb[20 : 20 + length])
        self.data = memoryview(glb)[28 + length :]
        for scene in self.gltf.get("scenes", []):
            for root in scene.get("nodes", []):
                self.visit(self.gltf["nodes"][root], np.eye(4), "", "", 0)

    def visit(
        self, node: dict[str, Any], parent: NDArray[np.float64], above: str, rank: str, product: int
    ) -> None:
        """A level of a path is a product's name, with its rank among those of its assembly."""
        name = node.get("name", "")
        # The other nodes are bodies or items of the product above.
        if tag := re.fullmatch(r"(\d+) ?(.*)", name, re.S):
            self.places[int(tag[1])] += int(tag[1]) != product
            product, name = int(tag[1]), tag[2]
        path = f"{above}/{name}{rank}" if above else name
        own = np.array(node.get("matrix", np.eye(4)), np.float64).reshape(4, 4).T
        own[:3, 3] *= MILLIMETRES_IN_A_METRE
        self.note_rounding(own[:3, 3])
        matrix = parent @ own
        if "mesh" in node:
            self.place(self.gltf["meshes"][node["mesh"]], matrix, path, product)
        for number, child in enumerate(node.get("children", []), 1):
            self.visit(self.gltf["nodes"][child], matrix, path, f"[{number}]", product)

    def place(
        self, mesh: dict[str, Any], matrix: NDArray[np.float64], path: str, product: int
    ) -> None:
        faces = [face for face in mesh["primitives"] if face.get("mode", 4) == 4]
        if not faces:
            return
        points = [self.rows(face["attributes"]["POSITION"]) for face in faces]
        starts = np.cumsum([0, *map(len, points[:-1])])
        corners = [
            self.rows(face["indices"]) + start for face, start in zip(faces, starts, strict=True)
        ]
        vertices = np.concatenate(points) * MILLIMETRES_IN_A_METRE
        self.note_rounding(vertices)
        index = self.result.index_of(vertices, np.concatenate(corners))
        self.result.elements.append(Element(index, matrix, path, path))
        self.faces[product] += len(faces)
        if product not in self.is_closed:
            self.is_closed[product] = _core.Mesh(*self.result.meshes[index]).is_closed

    def rows(self, index: int) -> NDArray[np.float64]:
        """An accessor's numbers, in threes."""
        accessor = self.gltf["accessors"][index]
        start = self.gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        numbers = np.frombuffer(
            self.data,
            COMPONENT_TYPES[accessor["componentType"]],
            accessor["count"] * (3 if accessor["type"] == "VEC3" else 1),
            start + accessor.get("byteOffset", 0),
        )
        return numbers.astype(np.float64).reshape(-1, 3)

    def note_rounding(self, floats: NDArray[np.float64]) -> None:
        step = float(np.finfo(np.float32).eps) * float(np.abs(floats).max())
        self.result.rounding = max(self.result.rounding, step)
