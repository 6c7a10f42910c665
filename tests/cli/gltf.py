"""Writes small glTF files."""

import json
import struct

from pictures import png

MATT = {"extensions": {"KHR_materials_specular": {"specularFactor": 0}}}
DOWN = [-(0.5**0.5), 0, 0, 0.5**0.5]  # turns -z to -y


def material(color=(0.5, 0.5, 0.5), metallic=0, roughness=0.5, model=None, **more):
    factors = {"baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": factors | (model or {}), **more}


class Gltf:
    """Its one shape is a square from -1 to 1 in x and z that faces +y. u runs along x, and v along z."""

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        corners = [(-1, -1), (-1, 1), (1, 1), (-1, -1), (1, 1), (1, -1)]
        positions = [value for x, z in corners for value in (x, 0, z)]
        uvs = [(value + 1) / 2 for corner in corners for value in corner]
        for kind, numbers in (("VEC3", positions), ("VEC2", uvs)):
            view = self.store(struct.pack(f"<{len(numbers)}f", *numbers))
            self.add("accessors", {"bufferView": view, "componentType": 5126, "count": 6, "type": kind})

    def add(self, key, item):
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def store(self, data):
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return view

    def node(self, parent=None, **keys):
        index = self.add("nodes", keys)
        siblings = (
            self.json["scenes"][0]["nodes"] if parent is None else self.json["nodes"][parent].setdefault("children", [])
        )
        siblings.append(index)
        return index

    def texture(self, *rows):
        picture = png(len(rows[0]), [code for row in rows for pixel in row for code in pixel])
        image = self.add("images", {"bufferView": self.store(picture), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image})}

    def square(self, material=None, **node):
        primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}}
        if material is not None:
            primitive["material"] = self.add("materials", material)
        return self.node(mesh=self.add("meshes", {"primitives": [primitive]}), **node)

    def light(self, light, **node):
        lights = self.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})["KHR_lights_punctual"][
            "lights"
        ]
        if light not in lights:
            lights.append(light)
        return self.node(extensions={"KHR_lights_punctual": {"light": lights.index(light)}}, **node)

    def camera(self, kind, lens, **node):
        return self.node(camera=self.add("cameras", {"type": kind, kind: lens}), **node)

    def save(self, path):
        buffer = {"byteLength": len(self.data)}
        if path.suffix.lower() == ".gltf":
            path.with_suffix(".bin").write_bytes(self.data)
            path.write_text(json.dumps(self.json | {"buffers": [buffer | {"uri": path.with_suffix(".bin").name}]}))
            return path.name
        text = json.dumps(self.json | {"buffers": [buffer]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path.name
