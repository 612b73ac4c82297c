//! Finds settings that contradict each other, or that would have no effect.

use super::keys::Purpose;
use super::{ALTERNATIVES, Settings, find_key, split_box_key};
use crate::error::{Error, Result};
use crate::fit::{CircleKind, Fit};
use crate::source::{Role, Slicing};

/// Spells a key as a flag, or as the project file has it.
type Spelling<'a> = &'a dyn Fn(&str) -> String;

impl Settings {
    /// Fails if two keys clash, or if one has no effect without another.
    pub fn check(&self) -> Result<()> {
        self.check_for_scene()?;
        let has_cells = matches!(
            self.read_options().slicing,
            Slicing::Grid(_) | Slicing::Cells(_)
        );
        for key in ["margin", "spacing"] {
            self.require(key, has_cells, ALTERNATIVES[0], &|spell| {
                let [grid, cells] = ["grid", "cells"].map(spell);
                format!("has no effect here; give the cells too, with {grid} WxH or {cells}")
            })?;
        }
        Ok(())
    }

    /// As [`Settings::check`], for a scene, whose sprites may bring their own grid.
    pub fn check_for_scene(&self) -> Result<()> {
        for rivals in ALTERNATIVES {
            let mut given = rivals.iter().filter(|key| self.has(key));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                self.require(second, false, &[], &|spell| {
                    format!("clashes with {}; keep one of them", spell(first))
                })?;
            }
        }
        let choices = self.choices();
        let roles = &choices.read.roles.roles;
        self.require("merge", self.has("islands"), ALTERNATIVES[0], &|spell| {
            format!("has no effect without {}; add that", spell("islands"))
        })?;
        let colors = ["color-key", "only-color"];
        let has_color = colors.iter().any(|key| self.has(key));
        self.require("color-tolerance", has_color, &colors, &|spell| {
            format!(
                "has no effect without {}; add one",
                colors.map(spell).join(" or ")
            )
        })?;
        self.require(
            "solid",
            roles.contains(&Role::Tile),
            ALTERNATIVES[1],
            &|spell| format!("has no effect without {} tile; add that", spell("role")),
        )?;
        for name in self.entries.keys() {
            if let Some((hitbox, _)) = split_box_key(name)
                && find_key(name)?.purpose == Purpose::Fitting
            {
                let has_role = roles.iter().any(|role| role.name() == hitbox);
                self.require(name, has_role, ALTERNATIVES[1], &|spell| {
                    format!("has no effect without {} {hitbox}; add that", spell("role"))
                })?;
            }
        }
        let fit = choices.shapes.fit;
        let heeds_circle = fit.fit == Fit::Enclose || fit.circle == CircleKind::Min;
        self.require("circle", heeds_circle, &[], &|spell| {
            let key = spell("fit");
            format!(
                "clashes with {key} {}, which chooses its own circle; drop one",
                fit.fit.name()
            )
        })
    }

    /// Fails if `key` is set and its need is not met, unless a later setting of one of `causes`
    /// has merely left it behind.
    fn require(
        &self,
        key: &str,
        is_met: bool,
        causes: &[&str],
        complaint: &dyn Fn(Spelling) -> String,
    ) -> Result<()> {
        let Some(entry) = self.entry(key).filter(|_| !is_met) else {
            return Ok(());
        };
        let mut causes = causes.iter().filter_map(|cause| self.entries.get(*cause));
        if causes.any(|cause| cause.layer > entry.layer) {
            return Ok(());
        }
        let spell = |key: &str| match entry.line {
            Some(_) => format!("\"{key}\""),
            None => format!("--{key}"),
        };
        let error = Error::invalid(format!("{} {}", spell(key), complaint(&spell)));
        Err(match entry.line {
            Some(line) => error.at_line(line),
            None => error,
        })
    }

    /// The first key that says how hitboxes are fitted, and that `other` has otherwise. With it
    /// comes its line, in whichever has it later.
    pub(crate) fn fitting_difference(&self, other: &Self) -> Option<(String, Option<usize>)> {
        const FOR_A_WHOLE_SPRITE: [&str; 5] = ["role", "attack", "rest", "solid", "max-error"];

        let is_fitting = |name: &&String| {
            FOR_A_WHOLE_SPRITE.contains(&name.as_str())
                || find_key(name).is_ok_and(|key| key.purpose == Purpose::Fitting)
        };
        let differs = |name: &&String| {
            let [ours, theirs] = [self, other].map(|each| Some(&each.entry(name)?.words));
            ours != theirs
        };
        let names = self.entries.keys().chain(other.entries.keys());
        let name = names.filter(is_fitting).find(differs)?;
        let lines = [self, other].map(|each| each.entries.get(name)?.line);
        Some((name.clone(), lines[0].max(lines[1])))
    }
}
