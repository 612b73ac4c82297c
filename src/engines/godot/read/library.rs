//! The text files of one Godot project. Each is parsed once, when it is first needed.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::value::{Properties, Resource, Value};
use crate::cache::Cache;
use crate::engines::godot::format::document::Document;
use crate::engines::godot::format::parser::{self, ResourceId};
use crate::engines::godot::format::syntax::Version;
use crate::error::{Context, Error, Result};
use crate::files::{paths, text};

pub(crate) const PROJECT_FILE: &str = "project.godot";
/// A `.tscn` or a `.tres`.
#[derive(Default)]
pub(crate) struct GodotFile {
    /// Each with its id. The resource that a `.tres` is has an empty one.
    pub(crate) resources: Vec<(String, Resource)>,
    places: HashMap<String, usize>,
    external: HashMap<ResourceId, External>,
    pub(crate) nodes: Vec<NodeRecord>,
}

struct External {
    path: String,
    uid: Option<String>,
}

/// A node as its scene writes it. Without a class or an instance, it changes one that exists.
pub(crate) struct NodeRecord {
    pub(crate) name: String,
    /// `None` for the root.
    pub(crate) parent: Option<String>,
    pub(crate) class: Option<String>,
    pub(crate) unique_id: Option<String>,
    /// The ids of the nodes that lead to its parent.
    pub(crate) parent_ids: Vec<String>,
    pub(crate) instance: Option<Value>,
    pub(crate) properties: Properties,
}

/// What a reference leads to.
pub(crate) enum Target {
    Resource(Resource),
    /// Anything but a `.tres`.
    File(PathBuf),
}

pub(crate) struct Library {
    /// The folder that `res://` means. Without a project file, that of the file that was named.
    pub(crate) root: PathBuf,
    pub(crate) has_project_file: bool,
    documents: Cache<PathBuf, Result<Arc<GodotFile>>>,
    by_uid: OnceLock<HashMap<String, PathBuf>>,
}

impl Library {
    /// The project that `file` is in, or is the project file of.
    pub(crate) fn around(file: &Path) -> Self {
        let root = paths::folders_from(paths::folder_of(file))
            .find(|folder| folder.join(PROJECT_FILE).is_file());
        Self {
            has_project_file: root.is_some(),
            root: root.unwrap_or_else(|| paths::folder_of(file).into()),
            documents: Cache::default(),
            by_uid: OnceLock::new(),
        }
    }

    /// Whether the name is that of a project, a scene or a resource.
    pub(crate) fn is_named_as_godots(path: &Path) -> bool {
        path.ends_with(PROJECT_FILE) || matches!(paths::extension(path).as_str(), "tscn" | "tres")
    }

    /// Whether textures repeat where no node says otherwise.
    pub(super) fn repeats_textures(&self) -> bool {
        let names = ["textures/canvas_textures/default_texture_repeat"];
        setting(&self.root.join(PROJECT_FILE), &names) == Some(1)
    }

    pub(crate) fn is_godot_3(&self) -> bool {
        const GODOT_4_CONFIG: u32 = 5;
        let version = setting(&self.root.join(PROJECT_FILE), &["config_version"]);
        version.is_some_and(|version| version < GODOT_4_CONFIG)
    }

    /// The files that Godot would see, in the order of their paths.
    pub(crate) fn all_files(&self) -> Vec<PathBuf> {
        let is_open = |folder: &Path| {
            ![".gdignore", PROJECT_FILE]
                .iter()
                .any(|name| folder.join(name).exists())
        };
        paths::files_in(&self.root, &is_open)
    }

    /// The files of the tile sets that a scene's own maps use.
    pub(crate) fn tile_sets_of(&self, scene: &Path) -> Result<Vec<PathBuf>> {
        let document = self.document(scene)?;
        let file_of = |node: &NodeRecord| {
            let id = parser::resource_id(&node.properties.get("tile_set")?.text)?;
            Some(self.locate(document.external.get(&id)?, scene))
        };
        Ok(document.nodes.iter().filter_map(file_of).collect())
    }

    /// The files that have been read as text.
    pub(crate) fn files_read(&self) -> Vec<PathBuf> {
        self.documents.keys()
    }

    pub(crate) fn document(&self, path: &Path) -> Result<Arc<GodotFile>> {
        let read = || GodotFile::read(path).map(Arc::new).in_file(path);
        self.documents.get(path.into(), read)
    }

    /// `None` if the value is no reference, as `null` is not.
    pub(crate) fn follow(&self, value: &Value) -> Result<Option<Target>> {
        let Some(id) = parser::resource_id(&value.text) else {
            return Ok(None);
        };
        let document = self.document(&value.file)?;
        let missing = || {
            let error = Error::invalid(format!("{} is not in the file", value.text));
            error
                .with_fix("save it again from Godot")
                .in_file(&value.file)
        };
        let resource = match document.external.get(&id) {
            None if id.0 => None,
            None => document.resource(&id.1),
            Some(external) => {
                let file = self.locate(external, &value.file);
                if paths::extension(&file) != "tres" {
                    return Ok(Some(Target::File(file)));
                }
                self.document(&file)?.resource("")
            }
        };
        Ok(Some(Target::Resource(resource.ok_or_else(missing)?)))
    }

    /// As [`Library::follow`], for something that can be read only as text.
    pub(crate) fn resource(&self, value: &Value) -> Result<Option<Resource>> {
        match self.follow(value)? {
            Some(Target::Resource(resource)) => Ok(Some(resource)),
            Some(Target::File(file)) => Err(binary_error(&file)),
            None => Ok(None),
        }
    }

    /// Godot goes by the uid first, so it finds a file that was moved outside the editor.
    fn locate(&self, external: &External, named_in: &Path) -> PathBuf {
        let file = match external.path.strip_prefix("res://") {
            Some(within) if self.has_project_file => paths::resolve(&self.root, within),
            Some(within) => {
                let root = paths::folders_from(paths::folder_of(named_in))
                    .find(|folder| folder.join(within).is_file());
                paths::resolve(root.as_ref().unwrap_or(&self.root), within)
            }
            None => paths::beside(named_in, &external.path),
        };
        let has_its_uid = |uid: &String| {
            [paths::with_added_extension(&file, "import"), file.clone()]
                .iter()
                .find_map(|file| uid_in(file))
                .is_some_and(|(own, _)| own == *uid)
        };
        if !self.has_project_file
            || (file.is_file() && external.uid.as_ref().is_none_or(has_its_uid))
        {
            return paths::tidy(&file);
        }
        let by_uid = self.by_uid.get_or_init(|| {
            self.all_files()
                .iter()
                .filter_map(|file| uid_in(file))
                .collect()
        });
        let uid = external.uid.as_ref().unwrap_or(&external.path);
        by_uid
            .get(uid)
            .cloned()
            .unwrap_or_else(|| paths::tidy(&file))
    }
}

/// The longest side that Godot leaves the image with, if its import settings give one.
pub(crate) fn size_limit(image: &Path) -> Option<u32> {
    import_setting(image, &["process/size_limit", "size_limit"]).filter(|&limit| limit > 0)
}

/// The number that the image's import settings have under one of these names.
pub(super) fn import_setting(image: &Path, names: &[&str]) -> Option<u32> {
    setting(&paths::with_added_extension(image, "import"), names)
}

fn setting(file: &Path, names: &[&str]) -> Option<u32> {
    let text = text::read(file).ok()?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(name, _)| names.contains(&name.trim()))?;
    value.trim().parse().ok()
}

/// The uid that `file` states, and the file that it is the uid of.
fn uid_in(file: &Path) -> Option<(String, PathBuf)> {
    /// An `.import` file states it within this many lines.
    const IMPORT_LINES: usize = 10;

    let (lines, owner) = match paths::extension(file).as_str() {
        "tscn" | "tres" => (1, file.into()),
        "import" => (IMPORT_LINES, file.with_extension("")),
        _ => return None,
    };
    let head = BufReader::new(std::fs::File::open(file).ok()?)
        .lines()
        .take(lines);
    let uid = head
        .map_while(|line| line.ok())
        .find_map(|line| Some(line.split_once("uid=\"")?.1.split_once('"')?.0.into()))?;
    Some((uid, owner))
}

pub(crate) fn binary_error(file: &Path) -> Error {
    let error = match file.try_exists() {
        Ok(false) => Error::reading(file, std::io::ErrorKind::NotFound.into()),
        _ => Error::invalid("it is in a binary form, which is not read")
            .with_fix("save it from Godot as .tscn or .tres"),
    };
    error.in_file(file)
}

impl GodotFile {
    fn read(path: &Path) -> Result<Self> {
        let mut text = text::read(path)?;
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let parsed = Document::parse(&text)?;
        let file: Arc<Path> = path.into();
        let value = |text: &str| Value {
            text: text.into(),
            file: file.clone(),
        };
        let mut document = Self::default();
        for block in &parsed.blocks {
            let lines = block.lines.iter();
            let properties: Properties = lines
                .map(|line| (line.name.clone(), value(&line.value)))
                .collect();
            match (block.tag.as_str(), block.id()) {
                ("ext_resource", Some(id)) => {
                    let path = block.attribute("path").unwrap_or_default();
                    let uid = block.attribute("uid");
                    document.external.insert(id, External { path, uid });
                }
                ("sub_resource" | "resource", id) => {
                    let (_, id) = id.unwrap_or_default();
                    let resource = Resource {
                        class: block.attribute("type").unwrap_or(parsed[0].class()),
                        properties: properties.into(),
                        is_godot_3: parsed.version == Version::Godot3,
                    };
                    document.places.insert(id.clone(), document.resources.len());
                    document.resources.push((id, resource));
                }
                ("node", _) => {
                    let parent_ids = block.written("parent_id_path").and_then(parser::numbers);
                    document.nodes.push(NodeRecord {
                        name: block.attribute("name").unwrap_or_default(),
                        parent: block.attribute("parent"),
                        class: block.attribute("type"),
                        unique_id: block.attribute("unique_id"),
                        parent_ids: parent_ids.iter().flatten().map(f64::to_string).collect(),
                        instance: block.written("instance").map(value),
                        properties,
                    });
                }
                _ => {}
            }
        }
        Ok(document)
    }

    fn resource(&self, id: &str) -> Option<Resource> {
        Some(self.resources[*self.places.get(id)?].1.clone())
    }
}
