//! Splits work into blocks, over threads where there are any.
//!
//! Blocks are cut at the same places on any number of threads, and each has its own output, which
//! the caller reads in order. So threads never change a result.

/// Columns that can be cut in two at a row.
pub(crate) trait Rows: Sized + Send {
    fn cut(self, row: usize) -> (Self, Self);
}

/// A column that is not in use may be empty.
impl<T: Send> Rows for &mut [T] {
    fn cut(self, row: usize) -> (Self, Self) {
        self.split_at_mut(row.min(self.len()))
    }
}

impl<A: Rows, B: Rows> Rows for (A, B) {
    fn cut(self, row: usize) -> (Self, Self) {
        let a = self.0.cut(row);
        let b = self.1.cut(row);
        ((a.0, b.0), (a.1, b.1))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Workers {
    Caller,
    #[cfg(feature = "parallel")]
    Shared,
    #[cfg(feature = "parallel")]
    Own(std::sync::Arc<rayon::ThreadPool>),
}

impl Workers {
    /// 0 asks for rayon's shared pool. Where threads cannot be started, the caller does the work.
    pub fn new(threads: usize) -> Self {
        match threads {
            #[cfg(feature = "parallel")]
            0 => Self::Shared,
            #[cfg(feature = "parallel")]
            2.. => rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map_or(Self::Caller, |pool| Self::Own(pool.into())),
            _ => Self::Caller,
        }
    }

    /// How many of `len` rows to give each task, in whole `unit`s. It depends on the number of
    /// threads, so it is only for work whose result does not depend on where it is cut.
    pub fn share_of(&self, len: usize, unit: usize) -> usize {
        // Several tasks to a thread even out those that take longer.
        let tasks = match self {
            Self::Caller => 1,
            #[cfg(feature = "parallel")]
            Self::Shared => 4 * rayon::current_num_threads(),
            #[cfg(feature = "parallel")]
            Self::Own(pool) => 4 * pool.current_num_threads(),
        };
        len.div_ceil(tasks).max(1).next_multiple_of(unit)
    }

    /// Calls `work` with the first row, the rows and the outputs of each `block` of the first `len`
    /// rows. Returns the outputs that were used.
    pub fn each_block<'n, R: Rows, N: Default + Send>(
        &self,
        (rows, len): (R, usize),
        block: usize,
        outputs: &'n mut Vec<N>,
        work: impl Fn(usize, R, &mut N) + Sync,
    ) -> &'n mut [N] {
        let blocks = len.div_ceil(block);
        if outputs.len() < blocks {
            outputs.resize_with(blocks, N::default);
        }
        let rows = rows.cut(len).0;
        let outputs = &mut outputs[..blocks];
        match self {
            // Waking threads costs more than a couple of blocks do.
            #[cfg(feature = "parallel")]
            Self::Shared if blocks > 2 => in_parallel(0, rows, block, outputs, &work),
            #[cfg(feature = "parallel")]
            Self::Own(pool) if blocks > 2 => {
                pool.install(|| in_parallel(0, rows, block, outputs, &work))
            }
            _ => {
                let mut rest = rows;
                for (index, outputs) in outputs.iter_mut().enumerate() {
                    let (head, tail) = rest.cut(block.min(len - index * block));
                    work(index * block, head, outputs);
                    rest = tail;
                }
            }
        }
        outputs
    }
}

#[cfg(feature = "parallel")]
fn in_parallel<R: Rows, N: Send>(
    first: usize,
    rows: R,
    block: usize,
    outputs: &mut [N],
    work: &(impl Fn(usize, R, &mut N) + Sync),
) {
    if let [outputs] = outputs {
        return work(first, rows, outputs);
    }
    let (head_outputs, tail_outputs) = outputs.split_at_mut(outputs.len() / 2);
    let middle = head_outputs.len() * block;
    let (head, tail) = rows.cut(middle);
    rayon::join(
        || in_parallel(first, head, block, head_outputs, work),
        || in_parallel(first + middle, tail, block, tail_outputs, work),
    );
}
