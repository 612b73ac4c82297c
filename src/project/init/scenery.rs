//! Tells the art that needs no hitboxes: backgrounds, UI, fonts and the like.

use std::path::Path;

use super::rule::glob_of;
use super::survey::Survey;
use crate::files::paths;
use crate::hitboxes::roles::poses::words;
use crate::mask::Mask;

/// What such art is, the words in a file's name that show it, and further words that show it only
/// in a folder's name. A button or an icon by itself may well be an object in the game.
const KINDS: [(&str, &[&str], &[&str]); 4] = [
    (
        "a background",
        &["background", "backdrop", "bg", "parallax", "sky", "skybox"],
        &[],
    ),
    (
        "UI",
        &[
            "ui",
            "gui",
            "hud",
            "menu",
            "cursor",
            "logo",
            "splash",
            "splashscreen",
            "title",
        ],
        &["interface", "icon", "button", "theme"],
    ),
    ("a font", &["font", "glyph"], &[]),
    (
        "a picture about the game",
        &["screenshot", "mockup", "preview"],
        &["doc", "promo", "marketing"],
    ),
];
/// What follows an image's name in that of its normal map.
const MAP_SUFFIXES: [&str; 4] = ["_n", "_normal", "-normal", "_specular"];

/// In px. The smallest screens that games are drawn for are about this large.
const MIN_SCREEN: [u32; 2] = [240, 160];
/// A picture with this share of solid pixels has no outline to fit.
const FULL_SHARE: f64 = 0.98;

pub(super) struct Exclusion {
    pub(super) reason: String,
    /// The folder that is excluded whole, if it is not just the one file.
    folder: Option<String>,
}

impl Exclusion {
    pub(super) fn of_file(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            folder: None,
        }
    }

    pub(super) fn glob(&self, file: &str) -> String {
        match &self.folder {
            Some(folder) => format!("{}/**", glob_of(folder)),
            None => glob_of(file),
        }
    }
}

/// Whether `name` has one of these words, or its plural.
pub(super) fn has_word(name: &str, wanted: &[&str]) -> bool {
    let is_wanted = |word: &str| {
        wanted.contains(&word)
            || word
                .strip_suffix('s')
                .is_some_and(|one| wanted.contains(&one))
    };
    words(name).iter().any(|(_, word)| is_wanted(word))
}

pub(super) fn by_name(path: &str, survey: &Survey) -> Option<Exclusion> {
    let mut start = 0;
    for (end, _) in path.match_indices('/') {
        let name = &path[start..end];
        // A pack called "sky-islands" holds all kinds of art.
        let last_word = words(name).pop().unwrap_or_default().1;
        let is_of_kind = |(_, for_all, for_folders): &&(_, &[&str], &[&str])| {
            has_word(&last_word, for_all) || has_word(&last_word, for_folders)
        };
        if let Some((kind, ..)) = KINDS.iter().find(is_of_kind) {
            return Some(Exclusion {
                reason: format!("named like {kind}"),
                folder: Some(path[..end].into()),
            });
        }
        start = end + 1;
    }
    let stem = paths::stem(path.as_ref());
    if let Some((kind, ..)) = KINDS.iter().find(|(_, names, _)| has_word(&stem, names)) {
        return Some(Exclusion::of_file(format!("named like {kind}")));
    }
    let is_map_of_art = |suffix: &&str| {
        let plain = path
            .rsplit_once(&format!("{suffix}."))
            .map(|(before, after)| format!("{before}.{after}"));
        plain.is_some_and(|plain| survey.art.contains(&plain))
    };
    let reason = if survey.fonts.contains(&Path::new(path).with_extension("")) {
        "a font's image"
    } else if MAP_SUFFIXES.iter().any(is_map_of_art) {
        "named like a lighting map"
    } else if stem == "icon" || stem == "favicon" {
        "the game's icon"
    } else {
        return None;
    };
    Some(Exclusion::of_file(reason))
}

/// Whether the whole image is as large as a screen, and covers it from side to side.
pub(super) fn looks_like_a_background(mask: &Mask) -> bool {
    let (width, height) = mask.size();
    if width.max(height) < MIN_SCREEN[0] || width.min(height) < MIN_SCREEN[1] {
        return false;
    }
    let is_full = mask.count() as f64 >= FULL_SHARE * f64::from(width) * f64::from(height);
    // A layer of hills or clouds is clear above or below, and runs off both sides.
    let is_solid_row = |y: u32| (0..width).all(|x| mask.get(x, y));
    let is_wide = width >= 2 * MIN_SCREEN[0] && width > height;
    is_full || (is_wide && (is_solid_row(0) || is_solid_row(height - 1)))
}
