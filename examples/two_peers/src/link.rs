//! A link between two peers in one process, which delays, reorders and loses packets.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};

/// A packet takes from 3 to 6 frames, which is a ping of 150 ms or so.
const LEAST_DELAY: u64 = 3;
const JITTER: u64 = 4;
const LOST_PERCENT: u64 = 15;

#[derive(Default)]
pub struct Link {
    pub frame: u64,
    pub sent: u64,
    pub lost: u64,
    in_flight: Vec<Packet>,
}

struct Packet {
    to: usize,
    arrives: u64,
    message: Message,
}

/// One end of the link. Its address is its player's number.
pub struct Socket(pub usize, pub Rc<RefCell<Link>>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let link = &mut *self.1.borrow_mut();
        link.sent += 1;
        let luck = scramble(link.sent);
        if luck % 100 < LOST_PERCENT {
            link.lost += 1;
            return;
        }
        link.in_flight.push(Packet {
            to,
            arrives: link.frame + LEAST_DELAY + luck / 100 % JITTER,
            message: message.clone(),
        });
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Link {
            in_flight, frame, ..
        } = &mut *self.1.borrow_mut();
        let arrived = in_flight.extract_if(.., |it| it.to == self.0 && it.arrives <= *frame);
        arrived.map(|it| (1 - self.0, it.message)).collect()
    }
}

/// A number that looks random, and follows from another.
pub fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}
