//! A pattern search over a few numbers.

/// Raises `score` by moving one number at a time, halving the steps whenever no move helps.
pub(super) fn climb<const N: usize>(
    start: [f64; N],
    mut steps: [f64; N],
    halvings: u32,
    mut score: impl FnMut([f64; N]) -> f64,
) -> ([f64; N], f64) {
    const MOST_SWEEPS: usize = 24;
    let mut best = (start, score(start));
    for _ in 0..=halvings {
        for _ in 0..MOST_SWEEPS {
            let before = best.1;
            for axis in 0..N {
                for _ in 0..2 {
                    let mut moved = best.0;
                    moved[axis] += steps[axis];
                    let moved_score = score(moved);
                    if moved_score > best.1 + 1e-9 {
                        best = (moved, moved_score);
                        break;
                    }
                    // The step keeps its sign, so the next sweep first tries the way that worked.
                    steps[axis] = -steps[axis];
                }
            }
            if best.1 == before {
                break;
            }
        }
        steps = steps.map(|step| step / 2.0);
    }
    best
}

/// Climbs coarsely from every start, then finely from the best place reached.
pub(super) fn climb_from_best<const N: usize>(
    starts: &[[f64; N]],
    steps: [f64; N],
    halvings: u32,
    mut score: impl FnMut([f64; N]) -> f64,
) -> [f64; N] {
    let coarse = starts
        .iter()
        .map(|&start| climb(start, steps, 1, &mut score));
    let best = coarse.fold((starts[0], f64::NEG_INFINITY), |best, other| {
        if other.1 > best.1 { other } else { best }
    });
    climb(
        best.0,
        steps.map(|step| step / 4.0),
        halvings.saturating_sub(2),
        score,
    )
    .0
}
