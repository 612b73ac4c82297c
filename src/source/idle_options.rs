//! Says when an option that was given can do nothing to a file.

use super::{ReadOptions, Slicing, Source, SourceKind};
use crate::error::{Phrase, Setting, Warning, WarningKind, phrase};

impl Slicing {
    /// The setting that asks for it, if any does.
    pub(crate) fn setting(self) -> Option<Setting> {
        match self {
            Self::Whole => None,
            Self::Grid(_) => Some(Setting::Grid),
            Self::Cells(_) => Some(Setting::Cells),
            Self::Auto => Some(Setting::AutoGrid),
            Self::Islands(_) => Some(Setting::Islands),
        }
    }
}

/// `because` goes on from "it".
pub(crate) fn no_effect(file: &std::path::Path, setting: Setting, because: &str) -> Warning {
    let cause: Phrase = phrase![setting, format!(" has no effect on it, as it {because}")];
    Warning::about(WarningKind::IdleOption, file, cause)
}

/// Rules and recorded options are meant for whatever files they suit, so they get no warnings.
pub(super) fn warn(source: &mut Source, options: &ReadOptions) {
    if options.is_recorded || options.applied_rules.is_some() {
        return;
    }
    let mut idle = Vec::new();
    match (options.slicing.setting(), source.kind) {
        (Some(setting), SourceKind::Animated) => {
            idle.push((setting, "is an animation of whole frames"))
        }
        (Some(setting), SourceKind::Atlas | SourceKind::Tileset) => {
            idle.push((setting, "says itself where its frames are"))
        }
        _ => {}
    }
    if !options.animations.is_empty() && source.frames.len() == 1 {
        idle.push((Setting::Animation, "has only one frame"));
    }
    if source.layer_names.is_empty() {
        for (names, setting) in [
            (&options.layers, Setting::Layers),
            (&options.skipped_layers, Setting::SkippedLayers),
        ] {
            idle.extend((!names.is_empty()).then_some((setting, "is no Aseprite file")));
        }
    }
    let warnings = idle
        .into_iter()
        .map(|(setting, because)| no_effect(&source.file, setting, because));
    source.warnings.extend(Vec::from_iter(warnings));
}
