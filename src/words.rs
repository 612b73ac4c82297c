//! Numbers as people read them. The binary compiles this file too, so that terminal and pictures agree.

/// At most `decimals` places, without trailing zeros.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        &text
    };
    if text == "-0" {
        "0".into()
    } else {
        text.into()
    }
}

/// A share that is not quite 0 or 1 never reads as if it were.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        small if small > 0.0 && small < 0.05 => "<0.1%".into(),
        large if large > 99.4 && large < 100.0 => ">99%".into(),
        value => format!("{}%", number(value, usize::from(value < 10.0))),
    }
}

/// `3 frames`, `1 frame`.
pub(crate) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
