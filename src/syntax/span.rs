//! Positions in a file's text.

/// A range of bytes in a file's text. Files are far smaller than 4 GiB, so 32 bits are enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(super) fn new(start: usize, end: usize) -> Self {
        debug_assert!(start <= end && u32::try_from(end).is_ok());
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }

    /// The line on which it starts, from 1. A line ends with LF, CRLF or a lone CR.
    pub fn line(self, text: &str) -> usize {
        let before = &text[..self.start as usize];
        let count = |end: u8| before.bytes().filter(|&byte| byte == end).count();
        let lone_returns = if before.contains('\r') {
            count(b'\r') - before.matches("\r\n").count()
        } else {
            0
        };
        1 + count(b'\n') + lone_returns
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part of `text` that it covers.
    pub fn of(self, text: &str) -> &str {
        &text[self.range()]
    }
}
