//! Some rows of a store, which go through a series of short passes together.

use std::ops::Range;

use smallvec::SmallVec;

use super::LANES;

/// What a pass leaves for the next stays in the nearest cache.
pub(crate) const CHUNK_GROUPS: usize = 16;
const CHUNK: usize = CHUNK_GROUPS * LANES;

/// Room on the stack for one column of a chunk.
pub(crate) type Spare<T> = SmallVec<[T; CHUNK]>;

/// Any number of rows.
#[derive(Clone, Debug)]
pub(crate) enum Chosen<'a> {
    All(Range<usize>),
    Listed(&'a [u32]),
}

impl Chosen<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Self::All(rows) => rows.len(),
            Self::Listed(rows) => rows.len(),
        }
    }

    #[inline(always)]
    pub fn chunks(&self) -> impl Iterator<Item = Chunk<'_>> {
        (0..self.len()).step_by(CHUNK).map(move |start| {
            let end = self.len().min(start + CHUNK);
            Chunk(match self {
                Self::All(rows) => Chosen::All(rows.start + start..rows.start + end),
                Self::Listed(rows) => Chosen::Listed(&rows[start..end]),
            })
        })
    }
}

/// At least one row, and at most [`CHUNK_GROUPS`] groups of them.
pub(crate) struct Chunk<'a>(pub Chosen<'a>);

impl Chunk<'_> {
    #[inline(always)]
    pub fn groups(&self) -> usize {
        self.0.len().div_ceil(LANES).min(CHUNK_GROUPS)
    }

    /// Their values, which are copied to `spare` unless they lie side by side. The last group is
    /// made whole by repeating the last row. A row that the column lacks has the usual value.
    #[inline(always)]
    pub fn read<'a, T: Copy>(
        &self,
        (column, usual): (&'a [T], &T),
        spare: &'a mut Spare<T>,
    ) -> &'a [[T; LANES]] {
        let values = match &self.0 {
            Chosen::All(rows) if rows.len().is_multiple_of(LANES) && rows.end <= column.len() => {
                &column[rows.clone()]
            }
            _ => self.gather(column, usual, spare),
        };
        &values.as_chunks().0[..self.groups()]
    }

    /// The same, but with no groups at all for a column that is empty.
    #[inline(always)]
    pub fn read_if_used<'a, T: Copy>(
        &self,
        column: (&'a [T], &T),
        spare: &'a mut Spare<T>,
    ) -> &'a [[T; LANES]] {
        if column.0.is_empty() {
            &[]
        } else {
            self.read(column, spare)
        }
    }

    #[inline(never)]
    fn gather<'a, T: Copy>(&self, column: &[T], usual: &T, spare: &'a mut Spare<T>) -> &'a [T] {
        let value = |row: usize| *column.get(row).unwrap_or(usual);
        spare.clear();
        match &self.0 {
            Chosen::All(rows) => spare.extend(rows.clone().map(value)),
            Chosen::Listed(rows) => spare.extend(rows.iter().map(|&row| value(row as usize))),
        }
        spare.resize(self.groups() * LANES, spare[spare.len() - 1]);
        spare
    }
}
