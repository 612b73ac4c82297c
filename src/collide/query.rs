//! What a search is asked.

/// A way to decide whether two sprites collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Test {
    /// Their rects.
    Rect,
    /// Their circles.
    Circle,
    /// Their solid pixels, which hit when they share area.
    Pixel,
    /// Their own hitboxes, of any kind. See [`Body::with_hitbox`](crate::Body::with_hitbox).
    Hitbox,
}

impl Test {
    pub(crate) const ALL: [Self; 4] = [Self::Rect, Self::Circle, Self::Pixel, Self::Hitbox];
    /// Those that need nothing but the art.
    const OF_ART: [Self; 3] = [Self::Rect, Self::Circle, Self::Pixel];

    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rect => "rect",
            Self::Circle => "circle",
            Self::Pixel => "pixel",
            Self::Hitbox => "hitbox",
        }
    }
}

/// Whether shapes that only touch count as a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touching {
    /// Touching rects hit. Touching circles and hitboxes miss.
    #[default]
    Classic,
    /// All hit.
    Hit,
    /// All miss.
    Miss,
}

/// Which tests to run, and on which pairs. The default is rect, circle and pixel, on every pair.
///
/// ```
/// use spritebounds::{Query, Test};
///
/// let bullets = vec![0, 1, 2];
/// let enemies = vec![3, 4];
/// let query = Query::new(&[Test::Pixel]).between(bullets, enemies);
/// assert!(!query.runs(Test::Circle));
/// ```
#[derive(Clone, Debug)]
pub struct Query {
    tests: [bool; Test::ALL.len()],
    pub(super) touching: Touching,
    pub(super) between: Option<[Vec<usize>; 2]>,
}

impl Default for Query {
    fn default() -> Self {
        Self::new(&Test::OF_ART)
    }
}

impl Query {
    /// Runs only `tests`.
    pub fn new(tests: &[Test]) -> Self {
        let tests = Test::ALL.map(|test| tests.contains(&test));
        Self {
            tests,
            touching: Touching::default(),
            between: None,
        }
    }

    /// Sets the rule for shapes that only touch.
    pub fn touching(self, touching: Touching) -> Self {
        Self { touching, ..self }
    }

    /// Keeps only pairs with one sprite from each list of sprite indices. The lists may overlap.
    pub fn between(self, first: Vec<usize>, second: Vec<usize>) -> Self {
        Self {
            between: Some([first, second]),
            ..self
        }
    }

    /// Whether `test` is run.
    pub fn runs(&self, test: Test) -> bool {
        self.tests[test as usize]
    }

    /// Whether any test other than the hitbox's is run.
    #[inline]
    pub(crate) fn tests_art(&self) -> bool {
        Test::OF_ART.iter().any(|&test| self.runs(test))
    }
}
