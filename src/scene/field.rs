//! The fields that describe a sprite, the same in CSV, in JSON and on the command line.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    File,
    X,
    Y,
    Name,
    Frame,
    Grid,
    Margin,
    Spacing,
    Group,
    Rotation,
    Scale,
    ScaleX,
    ScaleY,
    FlipX,
    FlipY,
    OriginX,
    OriginY,
    Shape,
    Box,
}

impl Field {
    pub(super) const ALL: [Self; 19] = [
        Self::File,
        Self::X,
        Self::Y,
        Self::Name,
        Self::Frame,
        Self::Grid,
        Self::Margin,
        Self::Spacing,
        Self::Group,
        Self::Rotation,
        Self::Scale,
        Self::ScaleX,
        Self::ScaleY,
        Self::FlipX,
        Self::FlipY,
        Self::OriginX,
        Self::OriginY,
        Self::Shape,
        Self::Box,
    ];
    pub(super) const REQUIRED: [Self; 3] = [Self::File, Self::X, Self::Y];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::X => "x",
            Self::Y => "y",
            Self::Name => "name",
            Self::Frame => "frame",
            Self::Grid => "grid",
            Self::Margin => "margin",
            Self::Spacing => "spacing",
            Self::Group => "group",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::ScaleX => "scale_x",
            Self::ScaleY => "scale_y",
            Self::FlipX => "flip_x",
            Self::FlipY => "flip_y",
            Self::OriginX => "origin_x",
            Self::OriginY => "origin_y",
            Self::Shape => "shape",
            Self::Box => "box",
        }
    }

    /// What other tools call it. These only lead to a hint, and are not accepted.
    fn other_names(self) -> &'static [&'static str] {
        match self {
            Self::File => &["filename", "path", "image", "sprite"],
            Self::X => &["posx", "xpos"],
            Self::Y => &["posy", "ypos"],
            Self::Rotation => &["rot", "rotate", "angle"],
            Self::ScaleX => &["xscale"],
            Self::ScaleY => &["yscale"],
            Self::FlipX => &["fliph", "hflip", "flip"],
            Self::FlipY => &["flipv", "vflip"],
            Self::OriginX => &["pivotx", "anchorx", "origin"],
            Self::OriginY => &["pivoty", "anchory"],
            _ => &[],
        }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(
            self,
            Self::X
                | Self::Y
                | Self::Rotation
                | Self::Scale
                | Self::ScaleX
                | Self::ScaleY
                | Self::OriginX
                | Self::OriginY
        )
    }

    /// Scenes are older than these fields, and may use their names for something else. So they
    /// count only when the sprites get hitboxes.
    pub(super) fn is_for_hitboxes(self) -> bool {
        matches!(self, Self::Shape | Self::Box)
    }

    /// As [`Field::named`], for a scene file.
    pub(super) fn in_file(written: &str, has_hitboxes: bool) -> Option<Self> {
        Self::named(written).filter(|field| has_hitboxes || !field.is_for_hitboxes())
    }
    /// Forgives case, spaces and hyphens.
    pub(super) fn named(written: &str) -> Option<Self> {
        // The exact name is tried first, since that needs no allocation.
        let exact = Self::ALL.into_iter().find(|field| field.name() == written);
        exact.or_else(|| {
            let written = normalise(written);
            Self::ALL
                .into_iter()
                .find(|field| normalise(field.name()) == written)
        })
    }

    /// The field that an unknown name is probably a typo for, among those that are not `present`.
    pub(super) fn meant_by(written: &str, present: impl Fn(Self) -> bool) -> Option<Self> {
        let written = normalise(written);
        // About one mistake in four letters is allowed.
        let is_near = |field: &Self| field.distance_to(&written) <= (field.name().len() + 1) / 4;
        let candidates = Self::ALL
            .into_iter()
            .filter(is_near)
            .filter(|&field| !present(field));
        candidates.min_by_key(|field| field.distance_to(&written))
    }

    /// How many letters must change to make a normalised name this field's.
    fn distance_to(self, written: &str) -> usize {
        if self.other_names().contains(&written) {
            return 0;
        }
        let name = normalise(self.name());
        let distance = strsim::osa_distance(&name, written);
        // A unit may follow a longer name, as in "rotation (deg)".
        let has_suffix = self.name().len() > 4 && written.starts_with(&name);
        if has_suffix {
            distance.min(1)
        } else {
            distance
        }
    }
}

/// In lower case, with letters and digits only.
pub(super) fn normalise(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_lead_to_their_field_and_other_words_to_none() {
        let meant = |written| Field::meant_by(written, |_| false);
        assert_eq!(meant("roatation"), Some(Field::Rotation));
        assert_eq!(meant("Rotation (deg)"), Some(Field::Rotation));
        assert_eq!(meant("pos_x"), Some(Field::X));
        assert_eq!(meant("z"), None);
    }
}
