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
}

impl Test {
    pub(crate) const ALL: [Self; 3] = [Self::Rect, Self::Circle, Self::Pixel];

    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rect => "rect",
            Self::Circle => "circle",
            Self::Pixel => "pixel",
        }
    }
}

/// Whether shapes that only touch count as a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touching {
    /// Touching rects hit and touching circles miss.
    #[default]
    Classic,
    /// Both hit.
    Hit,
    /// Both miss.
    Miss,
}

/// Which tests to run, and on which pairs. The default is all three tests on every pair.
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
    tests: [bool; 3],
    pub(super) touching: Touching,
    pub(super) between: Option<[Vec<usize>; 2]>,
}

impl Default for Query {
    fn default() -> Self {
        Self::new(&Test::ALL)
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
}
