//! The Lua state, with the script compiled in it.

use crate::bridge::{self, Ending, EndingKind, Text};
use crate::heap::Snapshot;
use crate::{clock, object, source};
use kubehale_sdk::Json;

/// What a script returned.
pub struct Health {
    pub status: String,
    pub message: String,
}

/// There is one at most: C keeps it in a global.
pub struct State(Snapshot);

impl State {
    pub fn compile(script: &str) -> Result<Self, String> {
        let script = source::with_plain_escapes(script.as_bytes());
        let (mut error, mut bytes_read) = (Text::EMPTY, 0);
        // SAFETY: `script` outlives the call, and the error lives on Lua's stack.
        unsafe {
            match bridge::kh_load(Text::of(&script), &mut error, &mut bytes_read) {
                true => Ok(Self(Snapshot::take())),
                false => Err(source::syntax_error(&error.to_string(), &script[..bytes_read])),
            }
        }
    }

    /// `None` if the script returned nil or an empty table.
    pub fn run(&self, object: Json<'_>) -> Result<Option<Health>, String> {
        self.0.restore();
        bridge::forget_last_run();
        clock::forget_last_run();
        let mut ending = Ending { kind: EndingKind::Error, status: Text::EMPTY, message: Text::EMPTY };
        // SAFETY: the state is as `kh_load` left it, and the texts live on its stack until the next run.
        let (status, message) = object::lend(object, || unsafe {
            bridge::kh_run(&mut ending);
            (ending.status.to_string(), ending.message.to_string())
        });
        match ending.kind {
            EndingKind::Nothing => Ok(None),
            EndingKind::Health => Ok(Some(Health { status, message })),
            EndingKind::Error => Err(source::runtime_error(&message)),
        }
    }
}
