//! XML in and out.

use std::ops::Range;

use roxmltree::{Document, Node, ParsingOptions};

use super::text;
use crate::error::{Error, Result};
use crate::limits::MAX_NESTING;

pub(crate) const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";

/// Blanks the declaration, which some packers misplace and whose encoding no longer holds. Offsets stay as they were.
pub(crate) fn without_declaration(mut text: String) -> String {
    if let Some(start) = text.find("<?xml ")
        && let Some(length) = text[start..].find("?>")
    {
        let blank: String = text[start..start + length + 2]
            .bytes()
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
            .collect();
        text.replace_range(start..start + length + 2, &blank);
    }
    text
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    check_limits(text)?;
    Document::parse_with_options(
        text,
        ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        },
    )
    .map_err(|cause| {
        let line = match cause {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                text::line_at(text, text.len())
            }
            _ => cause.pos().row as usize,
        };
        Error::invalid(format!(
            "line {line}: broken XML: {cause}; correct it or save the file again"
        ))
    })
}

fn check_limits(text: &str) -> Result<()> {
    let (mut depth, mut rest) = (0usize, text);
    while let Some(start) = rest.find('<') {
        let tag = &rest[start..];
        let refuse = |problem: String| {
            Error::limit(format!(
                "line {}: {problem}",
                text::line_at(text, text.len() - tag.len())
            ))
        };
        if tag.starts_with("<!ENTITY") {
            return Err(refuse(
                "the limit on XML entities is 0, since they can expand without end; write the values out".into(),
            ));
        }
        let skipped = [
            ("<!--", "-->"),
            ("<![CDATA[", "]]>"),
            ("<?", "?>"),
            ("<!", "!"),
        ];
        let length = match skipped.iter().find(|(open, _)| tag.starts_with(open)) {
            Some((_, close)) => tag.find(close),
            None => {
                let mut quote = None;
                let end = tag.bytes().position(|byte| {
                    quote = if quote == Some(byte) {
                        None
                    } else {
                        quote.or(Some(byte).filter(|byte| b"\"'".contains(byte)))
                    };
                    byte == b'>' && quote.is_none()
                });
                let opens = end.is_some_and(|end| !tag[..end].ends_with('/'));
                depth = if tag.starts_with("</") {
                    depth.saturating_sub(1)
                } else {
                    depth + usize::from(opens)
                };
                end
            }
        };
        if depth > MAX_NESTING {
            return Err(refuse(format!(
                "the XML is nested past the limit of {MAX_NESTING} levels; flatten it"
            )));
        }
        rest = length.map_or("", |length| &tag[length..]);
    }
    Ok(())
}

/// `line N`, for a message about `node`.
pub(crate) fn place(node: Node) -> String {
    format!(
        "line {}",
        text::line_at(node.document().input_text(), node.range().start)
    )
}

pub(crate) fn number(node: Node, name: &str) -> Result<Option<f64>> {
    let parse = |value: &str| {
        let number = value
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| {
            Error::invalid(format!("{name}=\"{value}\" is no number; correct it")).at(place(node))
        })
    };
    node.attribute(name).map(parse).transpose()
}

/// For text or a quoted attribute. Characters that XML cannot hold become U+FFFD.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' | '\n' | '\r' | '\t' => escaped.push_str(&format!("&#{};", u32::from(letter))),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// `text` with each range replaced. Ranges must not overlap; insertions at one place keep their order.
pub(crate) fn splice(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        edited.push_str(&text[copied..range.start.max(copied)]);
        edited.push_str(&replacement);
        copied = range.end.max(copied);
    }
    edited + &text[copied..]
}
