//! Patterns for paths, with `*`, `**`, `?`, `[a-z]` and `{a,b}`.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::paths;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// No file has this name, so a pattern that matches it at two depths takes in a whole folder.
const ANY_CONTENT: &str = "\u{1}/\u{1}";

/// A pattern that is known to be sound.
#[derive(Clone, Debug)]
pub(crate) struct Glob {
    /// With forward slashes.
    pub(crate) text: String,
    /// The text, and a pattern for what is below it if it may be a folder.
    forms: Vec<String>,
}

impl Glob {
    /// A pattern with no wildcard, or one that ends in a slash, also matches all below it.
    pub(crate) fn new(written: &str) -> Result<Self> {
        let may_be_folder = !written.contains(WILDCARDS) || written.ends_with(['/', '\\']);
        Self::parse(written, may_be_folder)
    }

    /// For leaving things out: whatever folder it matches, it matches all below that.
    pub(crate) fn with_contents(written: &str) -> Result<Self> {
        Self::parse(written, true)
    }

    fn parse(written: &str, may_be_folder: bool) -> Result<Self> {
        let slashed = written.replace('\\', "/");
        let parts = Path::new(&slashed).components();
        let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        let text = match paths::with_slashes(&path) {
            text if text.is_empty() => "**".into(),
            text => text,
        };
        // To the matcher, a `!` at the start would mean "not".
        let mut forms = vec![
            text.strip_prefix('!')
                .map_or(text.clone(), |rest| format!("\\!{rest}")),
        ];
        fast_glob::validate(&forms[0]).map_err(|cause| {
            Error::invalid(format!("\"{written}\" is no glob ({cause})"))
                .with_fix("write it like art/**/*.png, with [[] for a [ in a name")
        })?;
        if may_be_folder {
            forms.push(format!("{}/**", forms[0]));
        }
        Ok(Self { text, forms })
    }

    /// The pattern that matches only this path.
    pub(crate) fn escape(path: &str) -> String {
        let escaped = |letter: char| match letter {
            '*' | '?' | '[' | ']' | '{' | '}' => format!("[{letter}]"),
            _ => letter.into(),
        };
        path.chars().map(escaped).collect()
    }

    /// The parts before the first wildcard. All that it matches is there.
    pub(crate) fn base(&self) -> PathBuf {
        let is_plain = |part: &Component| !part.as_os_str().to_string_lossy().contains(WILDCARDS);
        Path::new(&self.text)
            .components()
            .take_while(is_plain)
            .collect()
    }

    pub(crate) fn matches(&self, path: &Path) -> bool {
        let path = paths::with_slashes(path);
        self.forms
            .iter()
            .any(|form| fast_glob::glob_match(form, &path))
    }

    /// Whether it matches `path`, or if that is a folder all that is in it.
    pub(crate) fn covers(&self, path: &Path, is_folder: bool) -> bool {
        if is_folder {
            self.matches(&path.join(ANY_CONTENT))
        } else {
            self.matches(path)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_path_matches_itself_alone() {
        for path in ["a[1].png", "!b.png", "{c,d}/e*?.png", "f],g}.png"] {
            let glob = Glob::new(&Glob::escape(path)).unwrap();
            assert!(
                glob.matches(path.as_ref()) && !glob.matches("a1.png".as_ref()),
                "{path}"
            );
        }
    }

    #[test]
    fn only_two_stars_cross_folders() {
        let matches = |glob, path: &str| Glob::new(glob).unwrap().matches(path.as_ref());
        assert!(matches(".\\art\\", "art/a/b.png") && matches("**/b.png", "b.png"));
        assert!(!matches("art/*", "art/a/b.png") && matches("a/{b,c/d}.png", "a/c/d.png"));
        assert!(Glob::new("art/[").is_err());
    }
}
