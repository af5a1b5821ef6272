//! The brackets, commas and items of a list.

use std::borrow::Cow;

use crate::error::{Error, Result, TextFault};

/// A place in a text whose lines end in `\n`.
#[derive(Clone)]
pub(super) struct Scanner<'t> {
    pub rest: &'t str,
    pub line: usize,
}

pub(super) struct Item<'t> {
    pub text: Cow<'t, str>,
    pub line: usize,
    pub is_quoted: bool,
}

impl<'t> Scanner<'t> {
    pub fn fault(&self, problem: &'static str) -> Error {
        Error::Text { line: self.line, fault: TextFault::List { problem } }
    }

    /// Passes the characters that pass `test`, and gives them.
    pub fn take(&mut self, test: impl Fn(char) -> bool) -> &'t str {
        let text = self.rest;
        self.rest = text.trim_start_matches(test);
        &text[..text.len() - self.rest.len()]
    }

    /// Passes white space, and tells whether there was any.
    pub fn space(&mut self) -> bool {
        let space = self.take(char::is_whitespace);
        self.line += space.bytes().filter(|&byte| byte == b'\n').count();
        !space.is_empty()
    }

    /// Passes white space, and then `sign` if it is next.
    pub fn eat(&mut self, sign: char) -> bool {
        self.space();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Passes white space and comments. In `[# . .]` the `#` is a cell.
    pub fn comments(&mut self) {
        self.space();
        while ["# ", "//"].iter().any(|sign| self.rest.starts_with(sign))
            && !self.rest.lines().take(1).any(|line| line.contains(']'))
        {
            self.take(|c| c != '\n');
            self.space();
        }
    }

    /// Passes `[`, `{`, `(`, `vec![` or `&[`, and gives the bracket that will close it.
    pub fn open(&mut self) -> Option<char> {
        self.space();
        let text = self.rest.strip_prefix("vec!").unwrap_or(self.rest).trim_start_matches('&');
        let closer = [']', '}', ')']["[{(".find(text.chars().next()?)?];
        self.rest = &text[1..];
        Some(closer)
    }

    pub fn item(&mut self) -> Result<Item<'t>> {
        self.space();
        let (mut inside, mut escaped) = (self.rest.chars(), false);
        let is_sign = |c| matches!(c, ',' | ';' | '[' | ']' | '{' | '}' | '(' | ')' | '"' | '\'');
        let quote = match inside.next() {
            Some(quote @ ('"' | '\'')) => quote,
            Some('“') => '”',
            Some('‘') => '’',
            Some(',') => return Err(self.fault("a comma has no item before it")),
            Some(';') => return Err(self.fault("a semicolon stands where a comma belongs")),
            Some(c) if is_sign(c) => return Err(self.fault("a bracket stands in a cell's place")),
            _ => match self.take(|c| !is_sign(c) && !c.is_whitespace()) {
                "..." | "…" => {
                    return Err(self.fault("`...` stands for cells that were left out"));
                }
                text => return Ok(Item { text: text.into(), line: self.line, is_quoted: false }),
            },
        };
        let ends = |c| {
            let ends = c == quote && !escaped || c == '\n';
            escaped = c == '\\' && !escaped;
            ends
        };
        let string = inside.as_str().split_inclusive(ends).next().unwrap_or("");
        let text = string.strip_suffix(quote).ok_or_else(|| self.fault("a quote is not closed"))?;
        self.rest = &inside.as_str()[string.len()..];
        let text = match text.contains('\\') {
            // `\/` is a slash in JSON and two characters in Python. Alone, it is one cell.
            true if string == r#"\/""# => "/".into(),
            true => unescaped(text).ok_or_else(|| self.fault(ESCAPE))?.into(),
            false => text.into(),
        };
        Ok(Item { text, line: self.line, is_quoted: true })
    }
}

const ESCAPE: &str = r"languages differ on one of its escapes (write a backslash as `\\`)";

/// Undoes the escapes that JSON and Python share, in UTF-16, as JSON writes an emoji as two units.
fn unescaped(text: &str) -> Option<String> {
    let (mut units, mut chars) = (Vec::new(), text.chars());
    while let Some(c) = chars.next() {
        let escape = if c == '\\' { Some(chars.next()?) } else { None };
        let mut hex = |digits| {
            (0..digits).try_fold(0, |code: u32, _| Some(code << 4 | chars.next()?.to_digit(16)?))
        };
        let c = match escape {
            None => c,
            Some(c @ ('\\' | '"' | '\'')) => c,
            Some('x') => char::from_u32(hex(2)?)?,
            Some('U') => char::from_u32(hex(8)?)?,
            Some('u') => {
                units.push(u16::try_from(hex(4)?).ok()?);
                continue;
            }
            Some(letter) => ['\n', '\r', '\t', '\u{8}', '\u{c}']["nrtbf".find(letter)?],
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16(&units).ok()
}
