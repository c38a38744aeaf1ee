//! Bounds the work of a step, whatever a file asks for.
//!
//! Decoration has a budget of its own, so that no flood of sprites or sounds can change what bodies do.

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    max_actions: u64,
    pub max_emitters: usize,
    /// Actions run in this step: those that may matter to the game, and decoration.
    spent: [u64; 2],
    pub dropped_actions: u64,
    pub dropped_emitters: u64,
}

impl Budget {
    pub fn new(max_actions: u32, max_emitters: u32) -> Self {
        Self {
            max_actions: max_actions.into(),
            max_emitters: max_emitters as usize,
            spent: [0; 2],
            dropped_actions: 0,
            dropped_emitters: 0,
        }
    }

    pub fn renew(&mut self) {
        self.spent = [0; 2];
    }

    #[inline]
    pub fn spend(&mut self, is_decoration: bool, actions: u64) {
        self.spent[usize::from(is_decoration)] += actions;
    }

    /// Nothing more should be started, and what can wait for the next step should.
    #[inline]
    pub fn is_spent(&self, is_decoration: bool) -> bool {
        self.spent[usize::from(is_decoration)] >= self.max_actions
    }

    /// Even what was started is cut short.
    #[inline]
    pub fn is_overdrawn(&self, is_decoration: bool) -> bool {
        self.spent[usize::from(is_decoration)] >= 2 * self.max_actions
    }

    /// Whether so much is waiting that none of it may wait longer.
    pub fn is_backlog(&self, waiting: usize) -> bool {
        waiting as u64 > self.max_actions
    }

    pub fn drop_actions(&mut self, count: u64) {
        self.dropped_actions = self.dropped_actions.saturating_add(count);
    }
}
