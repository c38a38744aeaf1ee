//! Storage that costs nothing until it is used.

/// One value for each particle, stored only as far as the last one that differs from the usual
/// value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column<T> {
    values: Vec<T>,
    usual: T,
}

impl<T: Clone> Column<T> {
    pub fn new(usual: T) -> Self {
        Self {
            values: Vec::new(),
            usual,
        }
    }

    pub fn is_unused(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        self.values.get(index).unwrap_or(&self.usual)
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        if index >= self.values.len() {
            grow_gently(&mut self.values, index + 1);
            self.values.resize(index + 1, self.usual.clone());
        }
        &mut self.values[index]
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: T)
    where
        T: PartialEq,
    {
        if index < self.values.len() || value != self.usual {
            *self.get_mut(index) = value;
        }
    }

    /// Gives the value, and leaves the usual one.
    #[inline]
    pub fn take(&mut self, index: usize) -> T {
        match self.values.get_mut(index) {
            Some(value) => std::mem::replace(value, self.usual.clone()),
            None => self.usual.clone(),
        }
    }

    /// Moves the value of the particle at `last`, which is the last one, to `index`.
    #[inline]
    pub fn swap_remove(&mut self, index: usize, last: usize) {
        if last < self.values.len() {
            self.values.swap_remove(index);
        } else {
            self.take(index);
        }
    }

    /// Removes these rows, which are in order, from a store of `len`, as `swap_remove` from the
    /// last of them would.
    pub fn remove_rows(&mut self, rows: &[u32], len: usize) {
        if !self.is_unused() {
            rows.iter()
                .rev()
                .zip((0..len).rev())
                .for_each(|(&row, last)| self.swap_remove(row as usize, last));
        }
    }

    /// The values that are stored, from index 0 on.
    pub fn stored(&self) -> &[T] {
        &self.values
    }

    /// Those values, and the one that all the others have.
    #[inline(always)]
    pub fn parts(&self) -> (&[T], &T) {
        (&self.values, &self.usual)
    }

    /// Stores the first `len` values, unless it is unused, so that they can be read in groups.
    #[inline]
    pub fn pad_to(&mut self, len: usize) {
        if !self.is_unused() && self.values.len() < len {
            self.get_mut(len - 1);
        }
    }

    pub fn replace_stored(&mut self, values: Vec<T>) {
        self.values = values;
    }

    pub fn stored_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

/// Makes room for `len` values, with an eighth to spare where `Vec` would double: memory follows
/// use.
#[inline]
pub(crate) fn grow_gently<T>(values: &mut Vec<T>, len: usize) {
    if len > values.capacity() {
        values.reserve_exact(len + len / 8 + 16 - values.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_stores_nothing_until_a_value_differs_and_follows_removals() {
        let mut column = Column::new(1);
        column.set(5, 1);
        assert!(column.is_unused());
        column.set(0, 7);
        column.set(2, 9);
        column.swap_remove(0, 3);
        assert_eq!([0, 1, 2].map(|i| *column.get(i)), [1, 1, 9]);
        column.swap_remove(1, 2);
        assert_eq!([0, 1, 2].map(|i| *column.get(i)), [1, 9, 1]);
    }
}
