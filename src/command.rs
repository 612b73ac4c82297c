//! Command lines for the user to copy, quoted for this system's shell.

use std::path::Path;

use itertools::Itertools;

use crate::fit::{Fit, FitOptions};
use crate::geometry::{Point, ShapeKind};
use crate::options::Group::{Choice, Cutting, Fitting, Frames, Poses, Roles, Solid};
use crate::options::{Group, Options, Slicing};
use crate::source::Frame;

/// The hitbox that a sprite has in a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Collider<'a> {
    Fitted(ShapeKind),
    /// The one that it was assigned, by its name if it needs one.
    Hitbox(Option<&'a str>),
    Pixels,
}

/// The command that places the second sprite at the offset `x`, `y` from the first. A project's
/// rules are not among the `flags`, since they reach that command too.
pub(crate) fn collide(
    sprites: [(&Frame, Collider); 2],
    [x, y]: [i32; 2],
    fit: FitOptions,
    flags: &Options,
) -> String {
    let [(frame, ours), (opponent, theirs)] = sprites;
    let is_duel = !std::ptr::eq(frame, opponent);
    // The default tests show enclosing rects and circles, each against its own kind.
    let needs_hitbox_test = ours != theirs
        || fit.fit != Fit::Enclose
        || fit.inset.is_some()
        || !matches!(ours, Collider::Fitted(ShapeKind::Rect | ShapeKind::Circle));
    let argument = |frame: &Frame, collider: Collider, position: &str| {
        let field = match collider {
            Collider::Fitted(kind) if needs_hitbox_test => format!(",shape={kind}"),
            Collider::Hitbox(Some(name)) => format!(",box={}", name.replace(',', ",,")),
            Collider::Pixels => ",shape=pixels".into(),
            Collider::Fitted(_) | Collider::Hitbox(None) => String::new(),
        };
        let scale = match frame.scale {
            Point { x, y } if is_duel && [x, y] != [1.0; 2] => format!(",scale_x={x},scale_y={y}"),
            _ => String::new(),
        };
        let art = stored_argument(frame);
        quote(&format!("{art}@{position}{field}{scale}"))
    };
    let mut words = vec![
        argument(frame, ours, "0,0"),
        argument(opponent, theirs, &format!("{x},{y}")),
    ];
    if needs_hitbox_test {
        words.push("--tests hitbox,pixel".into());
    }
    let mut groups = shape_groups(&[frame, opponent]);
    if matches!(ours, Collider::Hitbox(_)) && frame.entry().is_none() {
        groups.extend([Frames, Choice, Roles, Poses]);
    }
    words.extend(flag_words(&flags.only(&groups)));
    format!("spritebounds collide {}", words.join(" "))
}

/// The command that fits and exports one frame, with its options of these `groups`. It ends before
/// `--to` and `-o`.
pub(crate) fn export(frame: &Frame, groups: &[Group], has_project: bool) -> String {
    let mut options = frame.options.given.only(groups);
    if frame.is_whole_file {
        options = options.without(&[Cutting]);
    }
    let mut words = vec![quote(&art_argument(frame))];
    words.extend(flag_words(&options.overlay(&frame.options.settled())));
    if frame.is_whole_file && frame.options.slicing == Slicing::Whole {
        words.push("--grid none".into());
    }
    if has_project {
        // Its roles would change the shape that is asked for.
        words.push("--no-project".into());
    }
    format!("spritebounds export {}", words.join(" "))
}

/// The same for a whole sprite, with the user's `flags`.
pub(crate) fn export_sprite(files: &[&Path], flags: &Options) -> String {
    let word = |file: &&Path| quote(&not_as_flag(file.display().to_string()));
    let mut words = files.iter().map(word).chain(flag_words(flags));
    format!("spritebounds export {}", words.join(" "))
}

/// What to run when the art under a hand-made hitbox has changed. `is_games` is for a game's own shape.
pub(crate) fn review_advice(art: &Path, is_games: bool) -> String {
    let art = quote(&art.to_string_lossy());
    let refit = if is_games {
        format!("export {art} --in-place")
    } else {
        format!("update --refit {art}")
    };
    format!("if they still fit, run update --accept {art}, and to have them fitted anew, {refit}")
}

/// Whether one frame of a command can be given the hitbox that `frame` was fitted. A scene's sprites
/// are one file each, so a hitbox that went by several cannot.
pub(crate) fn can_refit(frame: &Frame) -> bool {
    frame.options.sprite.is_none() && !(frame.options.numbered_animations && frame.is_whole_file)
}

/// The flags that a fitted shape of one of `frames` depends on.
pub(crate) fn shape_groups(frames: &[&Frame]) -> Vec<Group> {
    let needs_cutting = frames.iter().any(|frame| {
        (!frame.is_whole_file || frame.options.slicing == Slicing::Whole) && frame.entry().is_none()
    });
    if needs_cutting {
        vec![Cutting, Solid, Fitting]
    } else {
        vec![Solid, Fitting]
    }
}

/// Each flag with its value.
pub(crate) fn flag_words(flags: &Options) -> Vec<String> {
    let word = |(flag, value): (&str, &str)| match value {
        "" => format!("--{flag}"),
        _ if value.starts_with('-') => format!("--{flag}={}", quote(value)),
        _ => format!("--{flag} {}", quote(value)),
    };
    flags.flags().into_iter().map(word).collect()
}

/// The frame as its hitbox file has it, if it comes from one.
pub(crate) fn stored_argument(frame: &Frame) -> String {
    match frame.entry() {
        Some((file, key)) => not_as_flag(format!("{}#{key}", file.display())),
        None => art_argument(frame),
    }
}

/// `FILE` or `FILE#FRAME`.
pub(crate) fn art_argument(frame: &Frame) -> String {
    let file = frame.file.display();
    not_as_flag(if frame.is_whole_file {
        file.to_string()
    } else {
        format!("{file}#{}", frame.name)
    })
}

/// A path that starts with a dash would be taken for a flag.
pub(crate) fn not_as_flag(path: String) -> String {
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path
    }
}

pub(crate) fn quote(word: &str) -> String {
    // A comma and an at sign mean nothing to a shell, though `shlex` takes no chances on them.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "@,=./_-".contains(letter);
    if !word.is_empty() && !word.starts_with('@') && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        quote_for_windows(word)
    } else {
        let quoted = shlex::Quoter::new().allow_nul(true).quote(word);
        quoted.unwrap_or_default().into()
    }
}

/// Double quotes are the only kind that both cmd and PowerShell know. What PowerShell would still
/// act on within them is escaped for it, and is mere text to cmd.
fn quote_for_windows(word: &str) -> String {
    let mut quoted = String::from('"');
    for letter in word.chars() {
        match letter {
            '"' => quoted.push('"'),
            '$' | '`' | '“' | '”' | '„' => quoted.push('`'),
            _ => {}
        }
        quoted.push(if letter.is_control() { '?' } else { letter });
    }
    // A folder's last backslash would escape the closing quote.
    if quoted.ends_with('\\') {
        quoted.pop();
        quoted.push('/');
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_stays_one_word_of_text_in_the_shells_of_windows() {
        let words = [r"my art\a.png#3", r"art\", r#"$(x)"&y"#];
        let quoted = [r#""my art\a.png#3""#, r#""art/""#, r#""`$(x)""&y""#];
        assert_eq!(words.map(quote_for_windows), quoted);
    }
}
