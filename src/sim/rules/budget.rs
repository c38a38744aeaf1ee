//! Bounds the work of a step, whatever a file asks for.

/// What has been started may run on to this multiple of a limit, so that a rule is seldom cut off
/// halfway.
const OVERDRAFT: u64 = 2;

/// Gameplay and decoration have one each, so that no flood of sprites or sounds can change what
/// bodies do.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    max_actions: u64,
    max_emitters: usize,
    /// The actions that have been run in this step.
    spent: u64,
    pub dropped_actions: u64,
    pub dropped_emitters: u64,
}

impl Budget {
    pub fn new(max_actions: u32, max_emitters: u32) -> Self {
        Self {
            max_actions: max_actions.into(),
            max_emitters: max_emitters as usize,
            spent: 0,
            dropped_actions: 0,
            dropped_emitters: 0,
        }
    }

    pub fn renew(&mut self) {
        self.spent = 0;
    }

    #[inline]
    pub fn spend(&mut self, actions: u64) {
        self.spent += actions;
    }

    /// Nothing more should be started, and what can wait for the next step should.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent >= self.max_actions
    }

    /// Even what was started is cut short.
    #[inline]
    pub fn is_overdrawn(&self) -> bool {
        self.spent >= OVERDRAFT * self.max_actions
    }

    /// Whether so many rules are waiting that none may wait longer.
    pub fn is_backlog(&self, waiting: usize) -> bool {
        waiting as u64 > self.max_actions
    }

    /// Whether one more emitter may join the `running` ones. If not, it is counted as dropped.
    pub fn admit_emitter(&mut self, running: usize) -> bool {
        let has_room = running < self.max_emitters;
        self.dropped_emitters += u64::from(!has_room);
        has_room
    }

    pub fn drop_actions(&mut self, count: u64) {
        self.dropped_actions = self.dropped_actions.saturating_add(count);
    }
}
