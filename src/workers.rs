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
                .num_threads(threads - 1)
                .build()
                .map_or(Self::Caller, |pool| Self::Own(pool.into())),
            _ => Self::Caller,
        }
    }

    /// Counting the caller's.
    fn threads(&self) -> usize {
        match self {
            Self::Caller => 1,
            #[cfg(feature = "parallel")]
            Self::Shared => rayon::current_num_threads(),
            #[cfg(feature = "parallel")]
            Self::Own(pool) => pool.current_num_threads() + 1,
        }
    }

    /// How many of `len` rows to give each task, in whole `unit`s. It depends on the number of
    /// threads, so it is only for work whose result does not depend on where it is cut.
    pub fn share_of(&self, len: usize, unit: usize) -> usize {
        // Several tasks to a thread even out those that take longer.
        let tasks = match self.threads() {
            1 => 1,
            threads => 8 * threads,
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
        let outputs = &mut outputs[..blocks];
        let mut rest = Some(rows);
        let tasks = outputs.iter_mut().enumerate().map_while(|(index, output)| {
            let first = index * block;
            let (head, tail) = rest.take()?.cut(block.min(len - first));
            rest = Some(tail);
            Some((first, head, output))
        });
        let run = |(first, rows, output): (usize, R, &mut N)| work(first, rows, output);
        match self {
            // Waking threads costs more than a couple of blocks do.
            #[cfg(feature = "parallel")]
            Self::Shared | Self::Own(_) if blocks > 2 => self.share_out(blocks, tasks, run),
            _ => tasks.for_each(run),
        }
        outputs
    }

    /// The caller starts on the tasks at once, and the others join in as they wake.
    #[cfg(feature = "parallel")]
    fn share_out<T>(
        &self,
        count: usize,
        tasks: impl Iterator<Item = T> + Send,
        run: impl Fn(T) + Sync,
    ) {
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

        /// The last tasks are soon over, and going to sleep for them would take longer.
        const MOST_SPINS: usize = 8192;

        let tasks = std::sync::Mutex::new(tasks);
        let next = || tasks.lock().ok()?.next();
        let run_all = || std::iter::from_fn(&next).for_each(&run);
        let helpers = self.threads().min(count) - 1;
        let busy = AtomicUsize::new(helpers);
        let help = || {
            run_all();
            busy.fetch_sub(1, Relaxed);
        };
        let lead = || {
            run_all();
            (0..MOST_SPINS)
                .take_while(|_| busy.load(Relaxed) > 0)
                .for_each(|_| std::hint::spin_loop());
        };
        match self {
            Self::Own(pool) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| help()));
                lead();
            }),
            _ => rayon::in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| help()));
                lead();
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_block_is_worked_on_once_and_cut_alike_on_any_number_of_threads() {
        for threads in [0, 1, 2, 5] {
            let mut rows = [0_usize; 30];
            let mut outputs: Vec<Vec<usize>> = Vec::new();
            let work = |first: usize, rows: &mut [usize], output: &mut Vec<usize>| {
                rows.iter_mut().for_each(|row| *row += first + 1);
                output.push(rows.len());
            };
            Workers::new(threads).each_block((&mut rows[..], 27), 6, &mut outputs, work);
            assert_eq!(outputs, [[6], [6], [6], [6], [3]]);
            let want = |row: usize| if row < 27 { row / 6 * 6 + 1 } else { 0 };
            assert_eq!(rows, std::array::from_fn::<_, 30, _>(want));
        }
    }
}
