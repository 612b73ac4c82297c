//! Gathers sprites, reads their art once, and places them.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::draft::{Art, Draft, MOST_ERRORS, Written};
use super::number::DecimalMark;
use super::row::GROUP_SEPARATOR;
use super::{Scene, SpriteArgument, csv, json, tmx};
use crate::collide::{Body, BodyId, World};
use crate::error::{Error, Result, Warning, WarningKind, contain_panic, list_names};
use crate::files::{paths, text};
use crate::fit::CircleKind;
use crate::geometry::Point;
use crate::source::{Frame, ReadOptions, Source};

/// How a scene is read. A sprite's own fields override these.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneOptions {
    /// How its art is read.
    pub read: ReadOptions,
    /// Which circle its sprites wear.
    pub circle: CircleKind,
    /// Where each sprite's origin is, as fractions of its canvas. Tiled maps have their own.
    pub origin: Point,
    /// Two groups that must exist; see [`Scene::between`]. A hidden layer of a Tiled map counts only if named here.
    pub between: Option<[String; 2]>,
}

/// Collects sprites from arguments and scene files. Errors are kept until [`SceneBuilder::build`].
pub struct SceneBuilder {
    options: SceneOptions,
    draft: Draft,
}

impl SceneBuilder {
    /// A builder with no sprites.
    pub fn new(options: &SceneOptions) -> Self {
        Self {
            options: options.clone(),
            draft: Draft::default(),
        }
    }

    /// Adds one sprite, written as `FILE[#FRAME][@X,Y[,FIELD[=VALUE]]...]` with the fields of a scene file.
    pub fn add_sprite(&mut self, text: impl AsRef<std::ffi::OsStr>) {
        let added = SpriteArgument::parse(text).and_then(|SpriteArgument { file, row }| {
            let placing = row.placing(self.options.origin, &|| DecimalMark::Point);
            placing
                .and_then(|placing| self.draft.add_row(&row, &file, placing, Written(None)))
                .map_err(|error| error.in_file(file))
        });
        self.draft.errors.extend(added.err());
    }

    /// Adds the sprites of a CSV, JSON or Tiled scene, known by its content.
    pub fn add_file(&mut self, path: impl AsRef<Path>) {
        self.add_text(text::read(path.as_ref()), path.as_ref(), true);
    }

    /// Adds the sprites of a CSV or JSON scene that is read as if it were the file `path`.
    pub fn add_reader(&mut self, reader: impl Read, path: impl AsRef<Path>) {
        self.add_text(
            text::read_from(reader, 0, path.as_ref()),
            path.as_ref(),
            false,
        );
    }

    fn add_text(&mut self, text: Result<String>, path: &Path, is_file: bool) {
        self.draft.files.push(path.into());
        let added = text.and_then(|text| match text.trim_start().as_bytes() {
            [] => Err(Error::invalid(
                "the file is empty; list sprites in it under a header such as file,x,y",
            )),
            [b'/', b'/' | b'*', ..] if text.contains("\"sprites\"") => {
                json::read(&text, self.options.origin, &mut self.draft)
            }
            [b'{', ..] | [b'[', b'{' | b']' | b' ' | b'\r' | b'\n' | b'\t', ..] => {
                json::read(&text, self.options.origin, &mut self.draft)
            }
            [b'<', ..] if !text.contains("<map") => Err(Error::invalid(
                "this XML is no Tiled map; give --scene a .tmx, CSV or JSON file",
            )),
            [b'<', ..] if is_file => {
                contain_panic(|| tmx::read(path, &self.options, &mut self.draft))
            }
            [b'<', ..] => Err(Error::invalid(
                "a Tiled map cannot come from a pipe, as it refers to other files; give its path",
            )),
            _ => csv::read(&text, self.options.origin, &mut self.draft),
        });
        self.draft
            .errors
            .extend(added.err().map(|error| error.in_file(path)));
    }

    /// Reads each distinct file once, in parallel, and places the sprites. Any bad sprite fails the whole scene.
    pub fn build(self) -> Result<Scene, Vec<Error>> {
        let Self { options, mut draft } = self;
        draft.close();
        let frames = read_frames(&mut draft, &options.read);
        let mut world = World::new();
        if draft.errors.is_empty() {
            let bodies = add_bodies(&mut draft, &frames, &options, &mut world);
            if draft.errors.is_empty() {
                place(&mut draft, &bodies, &mut world);
            }
        }
        let between = options
            .between
            .filter(|_| draft.errors.is_empty())
            .map(|groups| groups.map(|group| members(&mut draft, &group)));
        if !draft.errors.is_empty() {
            draft.errors.dedup();
            draft.errors.truncate(MOST_ERRORS);
            return Err(draft.errors);
        }
        let Draft {
            files,
            looks,
            sprites,
            names,
            mut warnings,
            ..
        } = draft;
        warnings.dedup();
        let look_frames = looks.into_iter().map(|look| look.art).collect();
        Ok(Scene {
            world,
            frames,
            look_frames,
            sprites,
            names,
            between,
            files,
            warnings,
        })
    }
}

/// The frame of each art, if no error is added.
fn read_frames(draft: &mut Draft, options: &ReadOptions) -> Vec<Frame> {
    let arts = std::mem::take(&mut draft.arts);
    let (mut jobs, mut job_ids): (Vec<(&PathBuf, ReadOptions)>, _) = (Vec::new(), HashMap::new());
    let mut job_of = Vec::new();
    for art in &arts {
        if let Art::Named {
            file, frame, cut, ..
        } = art
        {
            let options = cut.applied(options, frame.is_some());
            job_of.push(
                *job_ids
                    .entry((
                        paths::identity(file),
                        options.slicing,
                        options.margin,
                        options.spacing,
                    ))
                    .or_insert_with(|| {
                        jobs.push((file, options));
                        jobs.len() - 1
                    }),
            );
        }
    }
    let mut sources: Vec<Result<Source>> = jobs
        .par_iter()
        .map(|(file, options)| Source::read(file, options))
        .collect();
    for source in sources.iter_mut().flatten() {
        draft.files.extend(source.files());
        // Of a file's many frames, only those in use are worth a warning when they are empty.
        source
            .warnings
            .retain(|warning| warning.kind != WarningKind::Empty || source.frames.len() == 1);
        draft.warnings.append(&mut source.warnings);
    }
    let (mut frames, mut job_of) = (Vec::new(), job_of.into_iter());
    for art in arts {
        match art {
            Art::Loaded(frame) => frames.push(*frame),
            Art::Named {
                file,
                frame,
                written,
                ..
            } => {
                let source = sources[job_of.next().unwrap_or_default()]
                    .as_ref()
                    .map_err(Error::clone);
                match source
                    .and_then(|source| Ok((source.frame(frame.as_deref())?, source.frames.len())))
                {
                    Ok((found, count)) => {
                        if found.mask.is_empty() && count > 1 {
                            let message = format!(
                                "the frame \"{}\" is empty, so it hits nothing; check its index and --threshold",
                                found.name
                            );
                            draft
                                .warnings
                                .push(Warning::new(WarningKind::Empty, &file, message));
                        }
                        frames.push(Frame {
                            file: file.into(),
                            ..found.clone()
                        });
                    }
                    Err(error) => draft.errors.push(draft.locate(error, written)),
                }
            }
        }
    }
    frames
}

fn add_bodies(
    draft: &mut Draft,
    frames: &[Frame],
    options: &SceneOptions,
    world: &mut World,
) -> Vec<BodyId> {
    let (mut bodies, mut errors) = (Vec::with_capacity(draft.looks.len()), Vec::new());
    // In batches, so that the world can drop pixels that it has no room for before many more are made.
    for looks in draft.looks.chunks(128 * rayon::current_num_threads()) {
        let made = looks.par_iter().map(|look| {
            let frame = &frames[look.art as usize];
            let body = Body::within(
                &frame.mask,
                &look.transform,
                options.circle,
                options.read.max_pixels,
            );
            body.map_err(|error| draft.locate(error.in_file(&frame.file), look.written))
        });
        for body in made.collect::<Vec<_>>() {
            match body {
                Ok(body) => bodies.push(world.add_body(body)),
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            break;
        }
    }
    draft.errors = errors;
    bodies
}

fn place(draft: &mut Draft, bodies: &[BodyId], world: &mut World) {
    for (sprite, position) in draft
        .sprites
        .iter()
        .zip(std::mem::take(&mut draft.positions))
    {
        if let Err(error) = world.place(bodies[sprite.look as usize], position.x, position.y) {
            let error = error.at(format!("sprite {}", world.len()));
            return draft
                .errors
                .push(draft.files.first().into_iter().fold(error, Error::in_file));
        }
    }
}

fn members(draft: &mut Draft, group: &str) -> Vec<usize> {
    let scene = draft.files.first().cloned().unwrap_or_default();
    if !draft.declared_groups.contains(group) {
        let known = list_names(draft.declared_groups.iter().map(String::as_str));
        let fix = if known.is_empty() {
            "no sprite has one, so add a group field".into()
        } else {
            format!("choose from {known}")
        };
        draft.errors.push(
            Error::invalid(format!(
                "--between names the unknown group \"{group}\"; {fix}"
            ))
            .in_file(&scene),
        );
    }
    let mut belongs = vec![false; draft.group_lists.len()];
    for (list, &id) in &draft.group_lists {
        belongs[id as usize] = list.split(GROUP_SEPARATOR).any(|name| name == group);
    }
    let members: Vec<usize> = (0..draft.sprites.len())
        .filter(|&index| belongs[draft.sprites[index].groups as usize])
        .collect();
    if members.is_empty() {
        draft.warnings.push(Warning::new(
            WarningKind::Input,
            scene,
            format!("the group \"{group}\" has no sprite, so nothing can hit it"),
        ));
    }
    members
}
