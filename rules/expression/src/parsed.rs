//! Parses a rule's params once for each instance.

use std::cell::RefCell;
use std::rc::Rc;

/// The parsed params. They are all that an instance keeps between objects, and are only read.
pub struct Parsed<T> {
    parse: fn() -> Result<T, String>,
    kept: RefCell<Option<Rc<T>>>,
}

impl<T> Parsed<T> {
    pub const fn new(parse: fn() -> Result<T, String>) -> Self {
        Self { parse, kept: RefCell::new(None) }
    }

    /// For `check-params`. It always parses, since native tests give one thread many params.
    pub fn check(&self) -> Result<(), String> {
        self.kept.take();
        self.get().map(drop)
    }

    pub fn get(&self) -> Result<Rc<T>, String> {
        let mut kept = self.kept.borrow_mut();
        match &*kept {
            Some(parsed) => Ok(Rc::clone(parsed)),
            None => Ok(Rc::clone(kept.insert(Rc::new((self.parse)()?)))),
        }
    }
}
