//! Checks stored hitboxes against the art as it is now.

mod finding;
mod result;
mod stored;
mod tileset;

use std::path::Path;

pub use finding::{CheckOptions, Finding, Status};
pub use result::Check;

use crate::error::{Error, Result, Setting, phrase};
use crate::files::text;

impl Check {
    /// Checks the file at `path`, known by its content.
    pub fn run(path: impl AsRef<Path>, options: &CheckOptions) -> Result<Self> {
        let path = path.as_ref();
        let text = text::read(path)?;
        let check = match text.trim_start().chars().next() {
            Some('{') => stored::check(path, &text, options),
            Some('<') if text.contains("<tileset") && !text.contains("<map") => {
                tileset::check(path, options)
            }
            _ => Err(Error::invalid("this is no hitbox file or Tiled tileset")
                .with_fix(phrase!["make one with export ", Setting::Target.to("json")])),
        };
        let mut check = check.map_err(|error| error.in_file(path))?;
        check.files.push(path.into());
        Ok(check)
    }
}
