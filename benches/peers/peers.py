"""The Python peers. `peers.py JOB ARGUMENT...` prepares a job, then runs it once for each line on stdin.

Each run prints its seconds and a count by which its answer can be checked.
"""

import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pygame
from numpy.typing import NDArray
from scipy.signal import fftconvolve

Job = Callable[[], int]


def bounds(path: str) -> int:
    """Finds the rect and the circle, and returns the rect's width."""
    image = cv2.imread(path, cv2.IMREAD_UNCHANGED)
    assert image is not None
    opaque = image.ndim == 2 or image.shape[2] < 4
    alpha = np.ones(image.shape[:2], np.uint8) if opaque else cv2.extractChannel(image, 3)
    contours, _ = cv2.findContours(alpha, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.convexHull(np.concatenate(contours))
    cv2.minEnclosingCircle(hull)
    return cv2.boundingRect(hull)[2]


def opencv(folder: str) -> Job:
    pool = multiprocessing.Pool(2, cv2.setNumThreads, (1,))
    return lambda: sum(pool.map(bounds, [str(path) for path in Path(folder).rglob("*.png")], 16))


def load_masks(folder: str) -> list[pygame.Mask]:
    return [pygame.mask.from_surface(pygame.image.load(path), 0) for path in sorted(Path(folder).glob("*.png"))]


def overlap(folder: str, pairs_file: str) -> Job:
    masks = load_masks(folder)
    rows = np.fromfile(pairs_file, "<i4").reshape(-1, 4).tolist()
    pairs = [(masks[a], masks[b], (dx, dy)) for a, b, dx, dy in rows]
    return lambda: len([1 for a, b, offset in pairs if a.overlap(b, offset)])


def turning(folder: str, sprites_file: str) -> Job:
    """One frame of a game: turns each sprite, makes its mask, and tests those whose rects meet."""
    images = [pygame.image.load(path) for path in sorted(Path(folder).glob("*.png"))]
    sprites = json.loads(Path(sprites_file).read_text())

    def run() -> int:
        turned = [pygame.transform.rotate(images[art], -angle) for art, _, _, angle in sprites]
        masks = [pygame.mask.from_surface(image, 0) for image in turned]
        rects = [image.get_rect(center=(x, y)) for image, (_, x, y, _) in zip(turned, sprites)]
        hits = 0
        for a, rect in enumerate(rects):
            for b in rect.collidelistall(rects[:a]):
                hits += masks[a].overlap(masks[b], (rects[b].x - rect.x, rects[b].y - rect.y)) is not None
        return hits

    return run


def simplified(contour: Any, max_corners: int) -> Any:
    """By Douglas and Peucker, at about the least tolerance that keeps within the budget."""
    low, high = 0.0, cv2.arcLength(contour, True) / 8
    for _ in range(10):
        middle = (low + high) / 2
        if len(cv2.approxPolyDP(contour, middle, True)) > max_corners:
            low = middle
        else:
            high = middle
    return cv2.approxPolyDP(contour, high, True)


def opencv_shape(solid: NDArray[np.uint8], kind: str) -> dict[str, Any]:
    """One shape, with the fields that a hitbox file would give it."""
    # Contours run through pixels' middles. With one more pixel below and to the right, those are the corners.
    corners = cv2.dilate(np.pad(solid, ((0, 1), (0, 1))), np.ones((2, 2), np.uint8))
    contours, _ = cv2.findContours(corners, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if kind == "polygon":
        ring = simplified(max(contours, key=cv2.contourArea), 16)
        return {"outlines": [{"points": ring.reshape(-1, 2).tolist()}]}
    hull = cv2.convexHull(np.concatenate(contours))
    if kind == "circle":
        (x, y), r = cv2.minEnclosingCircle(hull)
        return {"x": x, "y": y, "r": r}
    if kind == "obb":
        return {"points": cv2.boxPoints(cv2.minAreaRect(hull)).tolist()}
    ring = cv2.approxPolyN(hull.astype(np.float32), 8) if len(hull) > 8 else hull
    return {"points": ring.reshape(-1, 2).tolist()}


def fitting(folder: str, kind: str, shapes_file: str) -> Job:
    """Fits one kind on one thread. The shapes are also written once, to be measured."""
    cv2.setNumThreads(1)
    arrays = [as_array(mask).astype(np.uint8) for mask in load_masks(folder)]
    Path(shapes_file).write_text(json.dumps([opencv_shape(solid, kind) for solid in arrays]))
    return lambda: len([opencv_shape(solid, kind) for solid in arrays])


def convolve(folder: str) -> Job:
    masks = load_masks(folder)
    return lambda: sum(a.convolve(b).count() for a in masks for b in masks)


def as_array(mask: pygame.Mask) -> NDArray[np.float32]:
    return (pygame.surfarray.array_red(mask.to_surface()).T > 0).astype(np.float32, order="C")


def fft(folder: str) -> Job:
    arrays = [as_array(mask) for mask in load_masks(folder)]
    return lambda: sum(int(np.count_nonzero(fftconvolve(a, b[::-1, ::-1]) > 0.5)) for a in arrays for b in arrays)


def command(folder: str, *words: str) -> Job:
    """The count is the command's peak memory in kB."""

    def run() -> int:
        # A child of this process would start out as large as it is, so a small go-between takes the measure.
        timed = ["time", "-f", "%M", *words]
        measured = subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return int(measured.stderr.split()[-1])

    return run


def main() -> None:
    jobs: list[Callable[..., Job]] = [opencv, overlap, turning, fitting, convolve, fft, command]
    job = {each.__name__: each for each in jobs}[sys.argv[1]](*sys.argv[2:])
    for _ in sys.stdin:
        start = time.perf_counter()
        count = job()
        print(time.perf_counter() - start, count, flush=True)


if __name__ == "__main__":
    main()
