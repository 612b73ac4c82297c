//! Patterns for paths, with `*`, `**`, `?`, `[a-z]` and `{a,b}`.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::error::{Error, Result};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// No file has this name, so a pattern that matches it at two depths takes in a whole folder.
const ANY_CONTENT: &str = "\u{1}/\u{1}";

/// A pattern that is known to be sound. It has forward slashes.
#[derive(Clone, Debug)]
pub(crate) struct Glob {
    text: String,
    /// It, and what is below it if it may be a folder.
    forms: Vec<globset::Glob>,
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
        let is_needed =
            |&(index, part): &(usize, &str)| part != "." && (index == 0 || !part.is_empty());
        let parts: Vec<&str> = slashed
            .split('/')
            .enumerate()
            .filter(is_needed)
            .map(|(_, part)| part)
            .collect();
        let text = if parts.is_empty() {
            "**".into()
        } else {
            parts.join("/")
        };
        let build = |text: &str| {
            let glob = GlobBuilder::new(text)
                .literal_separator(true)
                .backslash_escape(false)
                .build();
            glob.map_err(|cause| {
                Error::invalid(format!("\"{written}\" is no glob ({})", cause.kind()))
                    .with_fix("write it like art/**/*.png, with [[] for a [ in a name")
            })
        };
        let mut forms = vec![build(&text)?];
        if may_be_folder {
            forms.push(build(&format!("{text}/**"))?);
        }
        Ok(Self { text, forms })
    }

    /// The pattern that matches only this path.
    pub(crate) fn escape(path: &str) -> String {
        globset::escape(path)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The parts before the first wildcard. All that it matches is there.
    pub(crate) fn base(&self) -> PathBuf {
        let is_plain = |part: &Component| !part.as_os_str().to_string_lossy().contains(WILDCARDS);
        Path::new(&self.text)
            .components()
            .take_while(is_plain)
            .collect()
    }
}

/// Several patterns, tried all at once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Globs {
    set: GlobSet,
    /// For each member of the set, the index of its [`Glob`].
    owners: Vec<usize>,
}

impl Globs {
    pub(crate) fn new<'a>(globs: impl IntoIterator<Item = &'a Glob>) -> Result<Self> {
        let mut builder = GlobSetBuilder::new();
        let mut owners = Vec::new();
        for (index, glob) in globs.into_iter().enumerate() {
            for form in &glob.forms {
                builder.add(form.clone());
                owners.push(index);
            }
        }
        let set = builder.build().map_err(|cause| {
            Error::limit(format!("the globs cannot be used ({})", cause.kind()))
                .with_fix("use fewer or simpler ones")
        })?;
        Ok(Self { set, owners })
    }

    /// The indices of those that match, in order.
    pub(crate) fn matching(&self, path: &Path) -> Vec<usize> {
        let members = self.set.matches(path).into_iter();
        let mut indices: Vec<usize> = members.map(|member| self.owners[member]).collect();
        indices.dedup();
        indices
    }

    /// Those that match `path`, or if it is a folder all that is in it.
    pub(crate) fn covering(&self, path: &Path, is_folder: bool) -> Vec<usize> {
        if is_folder {
            self.matching(&path.join(ANY_CONTENT))
        } else {
            self.matching(path)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_keeps_to_its_folder_and_a_plain_name_takes_in_all_below() {
        let globs = ["art/*", ".\\art\\ui", "**/*.png", "."].map(|text| Glob::new(text).unwrap());
        let set = Globs::new(&globs).unwrap();
        assert_eq!(set.matching(Path::new("art/ui/a.gif")), [1, 3]);
        assert_eq!(set.matching(Path::new("art/a.png")), [0, 2, 3]);
        assert_eq!(set.covering(Path::new("art"), true), [3]);
        assert_eq!(globs[1].base(), Path::new("art/ui"));
    }
}
