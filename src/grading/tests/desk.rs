//! `patience mark`, started in a room.

use std::ops::Deref;

use super::marker::Marker;
use super::room::Room;
use crate::grading::serve::{MarkingServer, Request};

pub struct Desk {
    pub marking: MarkingServer,
    marker: Marker,
}

impl Desk {
    pub fn start(room: &Room, out: &str, name: &str, is_blind: bool) -> anyhow::Result<Desk> {
        let marking = MarkingServer::start(Request {
            out: room.path(out),
            marker: name.into(),
            is_blind,
            port: None,
        })?;
        Ok(Desk {
            marker: Marker::at(&marking.address()),
            marking,
        })
    }

    #[track_caller]
    pub fn of(room: &Room, name: &str) -> Desk {
        Desk::start(room, "out", name, false).unwrap()
    }

    /// Ends the marking, and returns what the terminal then shows.
    #[track_caller]
    pub fn leave(self) -> String {
        self.marking.end().unwrap().to_string()
    }
}

impl Deref for Desk {
    type Target = Marker;

    fn deref(&self) -> &Marker {
        &self.marker
    }
}
