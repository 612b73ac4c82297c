//! The words of errors and warnings, with the settings in them kept as data.

use std::fmt;

use super::{Hint, Setting};

/// Joins text, settings and hints into a [`Phrase`]: `phrase!["lower ", Setting::Threshold]`.
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        $crate::error::Phrase::default()$(.then($part))*
    };
}
pub(crate) use phrase;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Hint(Hint),
}

/// Words that may name settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phrase(Vec<Part>);

impl Phrase {
    /// This phrase, followed by `more`.
    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// The words, with each setting as `spell` gives it.
    pub(crate) fn spelt_with(&self, spell: &dyn Fn(&Hint) -> String) -> String {
        let spell_part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Hint(hint) => spell(hint),
        };
        self.0.iter().map(spell_part).collect()
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<Hint> for Phrase {
    fn from(hint: Hint) -> Self {
        Self(vec![Part::Hint(hint)])
    }
}

impl From<Setting> for Phrase {
    fn from(setting: Setting) -> Self {
        Hint::from(setting).into()
    }
}

/// What the user can do about an error or a warning. It displays as advice in plain words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix(pub(super) Phrase);

impl Fix {
    /// The settings that the advice names, in its order. There are none if a file must change.
    pub fn hints(&self) -> impl Iterator<Item = &Hint> {
        let Phrase(parts) = &self.0;
        parts.iter().filter_map(|part| match part {
            Part::Hint(hint) => Some(hint),
            Part::Text(_) => None,
        })
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.spelt_with(&Hint::to_string))
    }
}

/// A cause and its fix: the part that errors and warnings share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Explanation {
    pub(super) cause: Phrase,
    pub(super) fix: Option<Fix>,
}

impl Explanation {
    pub(super) fn new(cause: Phrase) -> Self {
        Self { cause, fix: None }
    }

    pub(super) fn spelt_with(&self, spell: &dyn Fn(&Hint) -> String) -> String {
        let cause = self.cause.spelt_with(spell);
        match &self.fix {
            Some(Fix(fix)) => format!("{cause}; {}", fix.spelt_with(spell)),
            None => cause,
        }
    }

    /// With the library's names for settings.
    pub(super) fn message(&self) -> String {
        self.spelt_with(&Hint::to_string)
    }
}

/// The first few of `names`, quoted, for a message that lists the choices.
pub(crate) fn list_names<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    /// About as many names as fit on two lines of a terminal.
    const MAX_SHOWN: usize = 12;

    let hidden = names.len().saturating_sub(MAX_SHOWN);
    let quoted: Vec<String> = names
        .take(MAX_SHOWN)
        .map(|name| format!("\"{name}\""))
        .collect();
    let list = quoted.join(", ");
    if hidden > 0 {
        format!("{list} and {hidden} more")
    } else {
        list
    }
}

/// The one of `known` that `written` is likeliest to be a slip for, if any is near.
pub(super) fn nearest_name<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let written = written.to_lowercase();
    let distance = |name: &&str| strsim::osa_distance(name, &written);
    let nearest = known.iter().copied().min_by_key(distance)?;
    (distance(&nearest) <= 1 + nearest.len() / 5).then_some(nearest)
}
