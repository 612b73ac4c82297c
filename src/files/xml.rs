//! XML in and out.

use roxmltree::{Document, Node, ParsingOptions};

use super::text;
use crate::error::{Error, Result};
use crate::limits::MAX_NESTING;

pub(crate) const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";

/// Blanks the declaration, which some packers misplace and whose encoding no longer holds. Offsets
/// stay as they were.
pub(crate) fn without_declaration(mut text: String) -> String {
    if let Some(start) = text.find("<?xml ")
        && let Some(length) = text[start..].find("?>")
    {
        let declaration = start..start + length + "?>".len();
        let blank = |byte: u8| if byte == b'\n' { '\n' } else { ' ' };
        let blanks: String = text[declaration.clone()].bytes().map(blank).collect();
        text.replace_range(declaration, &blanks);
    }
    text
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    check_limits(text)?;
    // Property lists start with a DTD. `check_limits` has refused the entities that one could
    // define.
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|cause| {
        let line = match cause {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                text::line_at(text, text.len())
            }
            _ => cause.pos().row as usize,
        };
        Error::invalid(format!("broken XML: {cause}"))
            .with_fix("correct it or save the file again")
            .at_line(line)
    })
}

/// Refuses entities and deep nesting before a parser meets them. Other faults are left to the
/// parser.
fn check_limits(text: &str) -> Result<()> {
    /// How each kind of markup that is not an element opens and closes. A DTD is skipped only as
    /// far as its `!`, so that the entities inside it are seen.
    const NOT_ELEMENTS: [(&str, &str); 4] = [
        ("<!--", "-->"),
        ("<![CDATA[", "]]>"),
        ("<?", "?>"),
        ("<!", "!"),
    ];

    let mut depth = 0usize;
    let mut rest = text;
    while let Some(start) = rest.find('<') {
        let tag = &rest[start..];
        let line = || text::line_at(text, text.len() - tag.len());
        if tag.starts_with("<!ENTITY") {
            let cause = "the limit on XML entities is 0, since they can expand without end";
            return Err(Error::limit(cause)
                .with_fix("write the values out")
                .at_line(line()));
        }
        let markup = NOT_ELEMENTS.iter().find(|(open, _)| tag.starts_with(open));
        let end = match markup {
            Some((_, close)) => tag.find(close),
            None => end_of_tag(tag),
        };
        let Some(end) = end else { break };
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if markup.is_none() && !tag[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_NESTING {
            let cause = format!("the XML is nested past the limit of {MAX_NESTING} levels");
            return Err(Error::limit(cause).with_fix("flatten it").at_line(line()));
        }
        rest = &tag[end..];
    }
    Ok(())
}

/// The first `>` outside quotes.
fn end_of_tag(tag: &str) -> Option<usize> {
    let mut open_quote = None;
    for (offset, byte) in tag.bytes().enumerate() {
        match (open_quote, byte) {
            (None, b'>') => return Some(offset),
            (None, b'"' | b'\'') => open_quote = Some(byte),
            (Some(quote), _) if quote == byte => open_quote = None,
            _ => {}
        }
    }
    None
}

/// `line N`, for a message about `node`.
pub(crate) fn place(node: Node) -> String {
    let line = text::line_at(node.document().input_text(), node.range().start);
    format!("line {line}")
}

/// The attribute `name` as a number, or `None` if it is absent.
pub(crate) fn number(node: Node, name: &str) -> Result<Option<f64>> {
    let Some(value) = node.attribute(name) else {
        return Ok(None);
    };
    match text::finite_number(value) {
        Some(number) => Ok(Some(number)),
        None => Err(Error::invalid(format!("{name}=\"{value}\" is no number"))
            .with_fix("correct it")
            .at(place(node))),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_open_elements_count_as_nesting() {
        let is_refused = |markup: &str| check_limits(&markup.repeat(MAX_NESTING + 1)).is_err();
        assert!(is_refused("<a b='/>'>"));
        assert!(!is_refused("<a/><a></a><!-- <a> --><![CDATA[<a>]]><?a?>"));
    }
}
