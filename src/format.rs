//! Numbers as people read them, in text and in pictures alike.

/// `value` with at most `decimals` places, and without trailing zeros.
pub fn number(value: f64, decimals: usize) -> String {
    let padded = format!("{value:.decimals$}");
    let mut text = padded.as_str();
    if text.contains('.') {
        text = text.trim_end_matches('0').trim_end_matches('.');
    }
    if text == "-0" {
        "0".into()
    } else {
        text.into()
    }
}

/// One decimal below 10, and none from there on.
pub(crate) fn two_figures(value: f64) -> String {
    number(value, usize::from(value < 10.0))
}

/// A share from 0 to 1 as a percentage. One that is not quite 0 or 1 never reads as if it were.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        small if small > 0.0 && small < 0.05 => "<0.1%".into(),
        large if large > 99.4 && large < 100.0 => ">99%".into(),
        value => format!("{}%", two_figures(value)),
    }
}

/// A count and its noun: `3 frames`, `1 frame`.
pub fn count(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `RRGGBB`, in lower case.
pub(crate) fn hex_color([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}

/// The nearest multiple of `1 / steps`.
pub(crate) fn round_to(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_leaves_no_zeros_and_hides_no_error() {
        assert_eq!([number(2.504, 2), number(-0.01, 1)], ["2.5", "0"]);
        assert_eq!(
            [0.0001, 0.052, 0.999].map(percent),
            ["<0.1%", "5.2%", ">99%"]
        );
    }
}
