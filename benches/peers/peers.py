"""The Python peers. `peers.py JOB ARGUMENT...` prepares a job, then runs it once for each line on stdin.

Each run prints its seconds and a count by which its answer can be checked.
"""

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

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


def convolve(folder: str) -> Job:
    masks = load_masks(folder)
    return lambda: sum(a.convolve(b).count() for a in masks for b in masks)


def as_array(mask: pygame.Mask) -> NDArray[np.float32]:
    return (pygame.surfarray.array_red(mask.to_surface()).T > 0).astype(np.float32, order="C")


def fft(folder: str) -> Job:
    arrays = [as_array(mask) for mask in load_masks(folder)]
    return lambda: sum(int(np.count_nonzero(fftconvolve(a, b[::-1, ::-1]) > 0.5)) for a in arrays for b in arrays)


def command(*words: str) -> Job:
    """The count is the command's peak memory in kB."""

    def run() -> int:
        # A child of this process would start out as large as it is, so a small go-between takes the measure.
        measured = subprocess.run(["time", "-f", "%M", *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return int(measured.stderr.split()[-1])

    return run


def main() -> None:
    jobs: list[Callable[..., Job]] = [opencv, overlap, convolve, fft, command]
    job = {each.__name__: each for each in jobs}[sys.argv[1]](*sys.argv[2:])
    for _ in sys.stdin:
        start = time.perf_counter()
        count = job()
        print(time.perf_counter() - start, count, flush=True)


if __name__ == "__main__":
    main()
