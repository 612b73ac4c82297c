//! Hitboxes for engines.

mod choose;
mod file;
mod godot;
pub(crate) mod hitbox_file;
mod naming;
mod options;
mod phaser;
mod sheets;
mod tiled;

use std::path::{Path, PathBuf};

pub use choose::{Fitted, Hitbox};
pub use options::{ExportOptions, GodotBody, Per, Target};

use crate::error::{Error, Result, Warning};
use crate::files::{Outputs, paths};
use crate::source::{Batch, Colors, Frame, ReadOptions, Source};
use file::File;

/// Art with a hitbox chosen for each frame, ready to be written for an engine.
#[derive(Debug)]
pub struct Export {
    sources: Vec<Fitted>,
    errors: Vec<Error>,
    options: ExportOptions,
    inputs: Vec<PathBuf>,
    files_read: Vec<PathBuf>,
}

impl Export {
    /// Reads the art in `paths` and fits it, calling `progress(file count)` as each source is done.
    ///
    /// Fails only if the target has no use for the shape that was asked for.
    pub fn fit<P: AsRef<Path>>(
        paths: &[P],
        options: &ExportOptions,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Self> {
        if let Some(kind) = options
            .shape
            .filter(|kind| !options.target.shapes().contains(kind))
        {
            return Err(Error::invalid(format!(
                "Phaser Arcade has no {kind}; use --shape rect or circle, or --to phaser-matter"
            )));
        }
        // An engine is handed new images for frames that it cannot draw as they are stored.
        let colors = if options.target == Target::Json {
            Colors::Drop
        } else {
            Colors::Full
        };
        let batch = Batch::find(
            paths,
            &ReadOptions {
                colors,
                ..options.read.clone()
            },
        );
        let mut files_read: Vec<PathBuf> = batch.files();
        let count = files_read.len();
        let fit = |mut source: Source| {
            if source.frames.iter().all(Frame::is_plain_image)
                || options.target.is_phaser() && !phaser::cannot_draw(&source)
            {
                source
                    .frames
                    .iter_mut()
                    .for_each(|frame| frame.colors = None);
            }
            let fitted = Fitted::new(source, options);
            progress(count);
            fitted
        };
        let (mut sources, mut errors) = (Vec::new(), Vec::new());
        for result in batch.read(fit) {
            match result.and_then(|fitted| fitted) {
                Ok(fitted) => sources.push(fitted),
                Err(error) => errors.push(error),
            }
        }
        files_read.extend(sources.iter().flat_map(|fitted| fitted.source.files()));
        let inputs = paths.iter().map(|path| path.as_ref().into()).collect();
        Ok(Self {
            sources,
            errors,
            options: options.clone(),
            inputs,
            files_read,
        })
    }

    /// The sources that could be read and fitted, in input order.
    pub fn sources(&self) -> &[Fitted] {
        &self.sources
    }

    /// Why the others could not.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    fn frames(&self) -> impl Iterator<Item = (&Frame, &Hitbox)> {
        self.sources.iter().flat_map(Fitted::frames)
    }

    /// Writes to the file or the folder `output`, and returns the files written and what could not be honoured.
    ///
    /// A file that this crate did not write, or that was edited since, is replaced only with `force`, which also lets a
    /// Tiled tileset be updated in place. No other input is ever replaced.
    pub fn write(&self, output: &Path, force: bool) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        if self.sources.is_empty() {
            return Ok(Default::default());
        }
        let ends_in_slash = output
            .as_os_str()
            .as_encoded_bytes()
            .last()
            .is_some_and(|&last| std::path::is_separator(last.into()));
        let is_folder =
            output.is_dir() || ends_in_slash || output.extension().is_none() && !output.exists();
        let single = || {
            if is_folder {
                output.join("hitboxes.json")
            } else {
                output.into()
            }
        };
        let mut warnings = Vec::new();
        let mut files = match self.options.target {
            Target::Json => vec![hitbox_file::write(self, single())],
            Target::PhaserArcade => vec![phaser::arcade(self, single())],
            Target::PhaserMatter => vec![phaser::matter(self, single())],
            Target::Godot | Target::Godot3 => godot::write(self, output, is_folder)?,
            Target::Tiled => tiled::write(self, output, is_folder, &mut warnings)?,
        };
        if self.options.target.is_phaser() {
            files.extend(phaser::upright_atlases(self, &single(), &mut warnings));
        }
        let in_place: Vec<PathBuf> = files
            .iter()
            .filter(|file| file.in_place)
            .map(|file| paths::identity(&file.path))
            .collect();
        let mut outputs = Outputs::sparing(
            self.files_read
                .iter()
                .filter(|read| !in_place.contains(&paths::identity(read))),
        );
        for file in &files {
            outputs.check(&file.path)?;
            if !force {
                file.check_replaceable()?;
            }
        }
        for File { path, content, .. } in &files {
            let folder = paths::or_current(paths::folder_of(path));
            std::fs::create_dir_all(folder).map_err(|cause| Error::writing(path, &cause))?;
            outputs.stage(path, content)?;
        }
        outputs.commit()?;
        Ok((files.into_iter().map(|file| file.path).collect(), warnings))
    }
}
