//! Holds given options against the table of flags: takes their values, finds clashes, and works out
//! what they come to.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::choices::{Role, Slicing};
use super::flags::{Arity, FLAGS, Flag, Group};
use super::given::{BOX_PREFIX, CHOOSERS, Options, SLICINGS, Setting, split_box_key};
use super::read::ReadOptions;
use crate::error::{Error, Result, unknown_name};
use crate::files::json;
use crate::fit::{CircleKind, Fit, FitOptions};
use crate::mask::Threshold;

const COLORS: &[&str] = &["color-key", "skip-color", "only-color"];

impl ReadOptions {
    /// The keys for what no flag or rule has set, and a later release might decide otherwise. A hitbox
    /// file records these.
    pub(crate) fn settled(&self) -> Options {
        let mut settled = Options::default();
        if let Some(fit) = self.roles.fit.filter(|_| !self.given.has("fit")) {
            settled.put("fit", vec![fit.name().into()], None);
        }
        match self.slicing {
            _ if !self.is_grid_found => {}
            Slicing::Slices => settled.put("grid", vec!["slices".into()], None),
            Slicing::Grid(cell) => {
                let sizes = [cell, self.margin, self.spacing];
                for (key, [x, y]) in ["grid", "margin", "spacing"].into_iter().zip(sizes) {
                    if [x, y] != [0, 0] {
                        settled.put(key, vec![format!("{x}x{y}")], None);
                    }
                }
            }
            _ => {}
        }
        settled
    }
}

impl Options {
    /// Sets `key` to some text, a number, `true`, or a list. `false` sets it back to its default.
    /// Fails for an unknown key and for a value that it cannot have.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Result<Self> {
        self.set(key, &value.into(), None)?;
        Ok(self)
    }

    pub(crate) fn set(&mut self, key: &str, value: &Value, line: Option<usize>) -> Result<()> {
        let flag = find_flag(key)?;
        let words = words_of(flag, value)?;
        for word in &words {
            (flag.set)(&mut ReadOptions::default(), word)?;
        }
        self.put(key, words, line);
        Ok(())
    }

    fn put(&mut self, key: &str, words: Vec<String>, line: Option<usize>) {
        let layer = 0;
        self.0.insert(key.into(), Setting { words, line, layer });
    }

    /// Those in these groups. A role's threshold stays, even if the role does not.
    pub(crate) fn only(&self, groups: &[Group]) -> Self {
        let mut kept = self.clone();
        kept.0
            .retain(|key, _| find_flag(key).is_ok_and(|flag| groups.contains(&flag.group)));
        if self.has("role")
            && !kept.has("role")
            && !self.has("threshold")
            && groups.contains(&Group::Solid)
        {
            kept.put("threshold", vec!["auto".into()], None);
        }
        kept
    }

    /// All but those in these groups.
    pub(crate) fn without(&self, groups: &[Group]) -> Self {
        let mut kept = self.clone();
        kept.0
            .retain(|key, _| find_flag(key).is_ok_and(|flag| !groups.contains(&flag.group)));
        kept
    }

    /// What they all come to.
    pub fn resolve(&self) -> ReadOptions {
        self.applied_to(&ReadOptions::default())
    }

    /// `base`, with all that these set.
    pub(crate) fn applied_to(&self, base: &ReadOptions) -> ReadOptions {
        let mut options = self.for_hitbox(None, base);
        if self.has("role") && !self.has("threshold") {
            options.solid.threshold = Threshold::Auto;
        }
        for (hitbox, flag, _) in self.box_keys() {
            let own = self.for_hitbox(Some(hitbox), base);
            match Role::named(hitbox) {
                Some(role) if flag.group != Group::Limits => {
                    options.roles.by_role.push((role, own.roles))
                }
                _ => drop(options.gates_by_box.insert(hitbox.into(), own.gates)),
            }
        }
        options.given = self.clone();
        options
    }

    /// With the keys of the hitbox called `hitbox` in place of the general ones.
    fn for_hitbox(&self, hitbox: Option<&str>, base: &ReadOptions) -> ReadOptions {
        let mut options = base.clone();
        for flag in FLAGS {
            let own = hitbox
                .and_then(|hitbox| self.0.get(&format!("{BOX_PREFIX}{hitbox}.{}", flag.name)));
            // A project's general limits are for the first hitbox alone.
            let is_shared = |setting: &&Setting| {
                hitbox.is_none() || flag.group != Group::Limits || setting.line.is_none()
            };
            let setting = own.or(self.0.get(flag.name).filter(is_shared));
            for word in setting.iter().flat_map(|setting| &setting.words) {
                // Each value was tried when it was set.
                let _ = (flag.set)(&mut options, word);
            }
        }
        options
    }

    /// The hitbox, the flag and the line of each key that is for one hitbox.
    pub(crate) fn box_keys(&self) -> Vec<(&str, &'static Flag, Option<usize>)> {
        let mut keys = Vec::new();
        for (key, setting) in &self.0 {
            if let (Some((hitbox, _)), Ok(flag)) = (split_box_key(key), find_flag(key)) {
                keys.push((hitbox, flag, setting.line));
            }
        }
        keys
    }

    /// Each flag with each of its values, in the order of the help. A switch has an empty one.
    pub(crate) fn flags(&self) -> Vec<(&'static str, &str)> {
        let mut flags = Vec::new();
        for flag in FLAGS {
            let is_switch = flag.arity == Arity::Switch;
            for word in self.0.get(flag.name).map_or(&[][..], |own| &own.words) {
                flags.push((flag.name, if is_switch { "" } else { word }));
            }
        }
        flags
    }

    /// The keys that decide what the hitboxes are, as a hitbox file records them.
    pub(crate) fn to_record(&self) -> Map<String, Value> {
        let mut record = Map::new();
        for (key, setting) in self.without(&[Group::Limits]).0 {
            let value = match &setting.words[..] {
                // For one hitbox, the default may be other than what the rest have.
                [] if key.starts_with(BOX_PREFIX) => false.into(),
                [] => continue,
                [only] if !only.contains(',') => only.as_str().into(),
                words => words.into(),
            };
            record.insert(key, value);
        }
        record
    }

    /// What [`Options::to_record`] wrote. It takes the keys that it knows out of `record`.
    pub(crate) fn from_record(record: &mut Map<String, Value>) -> Result<Self> {
        let mut options = Self::default();
        for (key, value) in std::mem::take(record) {
            if find_flag(&key).is_ok() {
                options
                    .set(&key, &value, None)
                    .map_err(|error| error.at(format!("\"{key}\"")))?;
            } else {
                record.insert(key, value);
            }
        }
        Ok(options)
    }

    /// The first key that the two have otherwise, with its line in whichever has it later.
    pub(crate) fn difference(&self, other: &Self) -> Option<(String, Option<usize>)> {
        let [ours, theirs] = [self, other].map(Self::to_record);
        let key = ours
            .keys()
            .chain(theirs.keys())
            .find(|&key| ours.get(key) != theirs.get(key))?;
        let [our_line, their_line] = [self, other].map(|options| options.0.get(key)?.line);
        Some((key.clone(), our_line.max(their_line)))
    }

    /// Fails if two keys clash, or if one has no effect without another.
    pub(crate) fn check(&self) -> Result<()> {
        self.check_for_scene()?;
        let has_cells = matches!(self.resolve().slicing, Slicing::Grid(_) | Slicing::Cells(_));
        for key in ["margin", "spacing"] {
            let complaint = "has no effect here; give the cells too, with <grid> WxH or <cells>";
            self.require(key, has_cells, SLICINGS, complaint)?;
        }
        Ok(())
    }

    /// As [`Options::check`], for a scene, whose sprites may bring their own grid.
    pub(crate) fn check_for_scene(&self) -> Result<()> {
        for rivals in [SLICINGS, CHOOSERS] {
            let mut given = rivals.iter().filter(|key| self.has(key));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                let complaint = format!("clashes with <{first}>; keep one of them");
                self.require(second, false, &[], &complaint)?;
            }
        }
        let lacks = |what: &str| format!("has no effect without {what}; add that");
        self.require("merge", self.has("islands"), SLICINGS, &lacks("<islands>"))?;
        let has_color = COLORS.iter().any(|key| self.has(key));
        let complaint = lacks("<color-key> or <only-color>");
        self.require("color-tolerance", has_color, COLORS, &complaint)?;

        let options = self.resolve();
        let has_role = |name: &str| options.roles.roles.iter().any(|role| role.name() == name);
        self.require("solid", has_role("tile"), CHOOSERS, &lacks("<role> tile"))?;
        for (hitbox, flag, _) in self.box_keys() {
            let key = format!("{BOX_PREFIX}{hitbox}.{}", flag.name);
            let has_effect = flag.group == Group::Limits || has_role(hitbox);
            let complaint = lacks(&format!("<role> {hitbox}"));
            self.require(&key, has_effect, CHOOSERS, &complaint)?;
        }
        let FitOptions { fit, circle, .. } = options.fit_options();
        let is_free = fit == Fit::Enclose || circle == CircleKind::Min;
        let fit = fit.name();
        let complaint = format!("clashes with <fit> {fit}, which chooses its own circle; drop one");
        self.require("circle", is_free, &[], &complaint)
    }

    /// Fails if `key` is set and its need is not met, unless a later setting of one of `causes`
    /// has merely left it behind. In the complaint, other keys stand in angle brackets.
    fn require(&self, key: &str, is_met: bool, causes: &[&str], complaint: &str) -> Result<()> {
        let Some(setting) = self.0.get(key).filter(|_| !is_met && self.has(key)) else {
            return Ok(());
        };
        let mut causes = causes.iter().filter_map(|&cause| self.0.get(cause));
        if causes.any(|cause| cause.layer > setting.layer) {
            return Ok(());
        }
        let message = format!("<{key}> {complaint}");
        Err(match setting.line {
            Some(line) => Error::invalid(message.replace(['<', '>'], "\"")).at_line(line),
            None => Error::invalid(message.replace('<', "--").replace('>', "")),
        })
    }
}

fn find_flag(key: &str) -> Result<&'static Flag> {
    let (hitbox, name) =
        split_box_key(key).map_or((None, key), |(hitbox, name)| (Some(hitbox), name));
    let Some(flag) = FLAGS.iter().find(|flag| flag.name == name) else {
        let known = FLAGS.iter().map(|flag| flag.name).chain(["path"]);
        return Err(unknown_name("key", name, &Vec::from_iter(known)));
    };
    let roles: Vec<&str> = Role::ALL.iter().map(|role| role.name()).collect();
    match (hitbox, flag.group) {
        (None, _) | (_, Group::Limits) => Ok(flag),
        (Some(role), Group::Choice | Group::Fitting) if roles.contains(&role) => Ok(flag),
        (Some(role), Group::Choice | Group::Fitting) => Err(unknown_name("role", role, &roles)),
        _ => Err(
            Error::invalid(format!("\"{name}\" cannot differ between hitboxes"))
                .with_fix("set it for the art itself"),
        ),
    }
}

/// A value from a file, as it would be typed after the flag.
fn words_of(flag: &Flag, value: &Value) -> Result<Vec<String>> {
    let word = json::to_word;
    let words: Vec<String> = match (value, flag.arity) {
        (Value::Null | Value::Bool(false), _) => Vec::new(),
        (Value::String(text), Arity::List) => {
            text.split(',').map(|part| part.trim().into()).collect()
        }
        // As in `grid = [16, 24]` and `origin = [0.5, 1]`.
        (Value::Array(pair), Arity::One)
            if pair.len() == 2 && pair.iter().all(Value::is_number) =>
        {
            let is_point = flag.group == Group::Origin;
            vec![pair.iter().join(if is_point { "," } else { "x" })]
        }
        (Value::Array(items), _) => items.iter().map(word).collect(),
        // As in `animation = { walk = "0-7" }`.
        (Value::Object(members), _) => members
            .iter()
            .map(|(name, value)| format!("{name}={}", word(value)))
            .collect(),
        _ => vec![word(value)],
    };
    if words.len() > 1 && matches!(flag.arity, Arity::One | Arity::Switch) {
        let cause = format!("\"{}\" has {} values", flag.name, words.len());
        return Err(Error::invalid(cause).with_fix("give it one"));
    }
    Ok(words)
}
