"""Hitboxes as pymunk shapes. Run it from the repository's root: python examples/python/in_pymunk.py"""

import pymunk
from hitbox_file import Part, load, parts


def to_shapes(hitbox: list[Part], body: pymunk.Body) -> list[pymunk.Shape]:
    """In px about the body's position, with y pointing down."""
    shapes: list[pymunk.Shape] = []
    for points, radius in hitbox:
        if len(points) == 1:
            shapes.append(pymunk.Circle(body, radius, offset=points[0]))
        elif len(points) == 2:
            shapes.append(pymunk.Segment(body, points[0], points[1], radius))
        else:
            shapes.append(pymunk.Poly(body, points))
    return shapes


def main() -> None:
    frames = load("examples/hitboxes.json")
    space = pymunk.Space()
    space.gravity = (0, 900)
    floor = pymunk.Segment(space.static_body, (-500, 110), (500, 110), radius=10)
    # A character stays upright, so nothing can turn its body.
    fighter = pymunk.Body(mass=1, moment=float("inf"))
    shapes = to_shapes(parts(frames["../samples/fighter.png#fighter_0"], "body"), fighter)
    space.add(floor, fighter, *shapes)
    for _ in range(240):
        space.step(1 / 60)
    feet = max(shape.bb.top for shape in shapes)
    print(f"the fighter stands at y = {feet:.0f}")


if __name__ == "__main__":
    main()
