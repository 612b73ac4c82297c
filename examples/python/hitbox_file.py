"""Reads a spritebounds hitbox file, with the standard library alone."""

import json
from pathlib import Path
from typing import Any, NamedTuple

Point = tuple[float, float]
Record = dict[str, Any]


class Part(NamedTuple):
    """A point, a segment or a convex ring, grown by a radius. Every hitbox is a union of these."""

    points: list[Point]
    radius: float


def load(path: str) -> dict[str, Record]:
    """Each frame's record by its key, or by its name in a file that has no keys."""
    content = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    return {frame.get("key", frame["name"]): frame for frame in content["frames"]}


def parts(frame: Record, name: str | None = None) -> list[Part]:
    """A frame's first hitbox or its named one, about its origin. Empty if the frame goes without it."""
    is_first = name is None or name == frame.get("box")
    hitbox = frame if is_first else frame.get("boxes", {}).get(name, {})
    origin_x, origin_y = frame["origin"]
    return [
        Part([(x - origin_x, y - origin_y) for x, y in part.points], part.radius)
        for part in parts_on_canvas(hitbox)
    ]


def parts_on_canvas(hitbox: Record) -> list[Part]:
    found = []
    if rect := hitbox.get("rect"):
        left, top = rect["x"], rect["y"]
        right, bottom = left + rect["w"], top + rect["h"]
        found.append(Part([(left, top), (right, top), (right, bottom), (left, bottom)], 0))
    if circle := hitbox.get("circle"):
        found.append(Part([(circle["x"], circle["y"])], circle["r"]))
    if capsule := hitbox.get("capsule"):
        found.append(Part([capsule["a"], capsule["b"]], capsule["r"]))
    for kind in ("obb", "hull"):
        if convex := hitbox.get(kind):
            found.append(Part(convex["points"], 0))
    if polygon := hitbox.get("polygon"):
        if not polygon.get("pieces"):
            raise ValueError("a polygon has no pieces: pass the file through `spritebounds export --to json`")
        found.extend(Part(piece, 0) for piece in polygon["pieces"])
    return found
