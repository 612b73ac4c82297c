"""Hitboxes as pygame masks. Run it from the repository's root: python examples/python/in_pygame.py"""

import math

import pygame
from hitbox_file import Part, Point, load, parts


def to_mask(hitbox: list[Part]) -> tuple[pygame.Mask, pygame.Rect]:
    """The pixels whose centres are in the hitbox, and where they lie from the sprite's position."""
    rects = [bounds(part) for part in hitbox] or [pygame.Rect(0, 0, 0, 0)]
    rect = rects[0].unionall(rects[1:])
    mask = pygame.Mask(rect.size)
    # `pygame.draw` rounds its corners, and would add up to a pixel on two sides.
    for y in range(rect.height):
        for x in range(rect.width):
            centre = (rect.x + x + 0.5, rect.y + y + 0.5)
            mask.set_at((x, y), any(holds(part, centre) for part in hitbox))
    return mask, rect


def bounds(part: Part) -> pygame.Rect:
    left = math.floor(min(x for x, _ in part.points) - part.radius)
    top = math.floor(min(y for _, y in part.points) - part.radius)
    right = math.ceil(max(x for x, _ in part.points) + part.radius)
    bottom = math.ceil(max(y for _, y in part.points) + part.radius)
    return pygame.Rect(left, top, right - left, bottom - top)


def holds(part: Part, point: Point) -> bool:
    corners = [pygame.Vector2(corner) - point for corner in part.points]
    if len(corners) <= 2:
        start, axis = corners[0], corners[-1] - corners[0]
        share = pygame.math.clamp(-start.dot(axis) / axis.length_squared(), 0, 1) if axis else 0
        return (start + axis * share).length() <= part.radius
    # A point in a convex ring is on the same side of every edge.
    sides = [corners[index - 1].cross(corner) for index, corner in enumerate(corners)]
    return min(sides) >= 0 or max(sides) <= 0


def main() -> None:
    frames = load("examples/hitboxes.json")
    ship, ship_rect = to_mask(parts(frames["../samples/ship.png"]))
    coin, coin_rect = to_mask(parts(frames["../samples/coin.png"]))
    for coin_x in (50, 80):
        offset = (coin_x + coin_rect.x - ship_rect.x, 14 + coin_rect.y - ship_rect.y)
        print(f"a coin at {coin_x}, 14:", "hit" if ship.overlap(coin, offset) else "no hit")


if __name__ == "__main__":
    main()
