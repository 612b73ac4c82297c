"""Prints which pixel centres each frame's hitbox holds in pygame and in pymunk, by the example loaders."""

import json
import sys

import in_pygame
import in_pymunk
import pymunk
from hitbox_file import load, parts

path, reach = sys.argv[1], int(sys.argv[2])
name = sys.argv[3] if len(sys.argv) > 3 else None
pixels = [(x, y) for y in range(-reach, reach) for x in range(-reach, reach)]


def probe(holds):
    return "".join("#" if holds(x, y) else "." for x, y in pixels)


def in_mask(hitbox):
    mask, rect = in_pygame.to_mask(hitbox)
    return probe(lambda x, y: rect.collidepoint(x, y) and mask.get_at((x - rect.x, y - rect.y)))


def in_space(hitbox):
    space = pymunk.Space()
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    space.add(body, *in_pymunk.to_shapes(hitbox, body))
    return probe(lambda x, y: space.point_query((x + 0.5, y + 0.5), 0, pymunk.ShapeFilter()))


hitboxes = [parts(frame, name) for frame in load(path).values()]
print(json.dumps([[in_mask(hitbox), in_space(hitbox)] for hitbox in hitboxes]))
