//! The rule for the kinds of well-known operators.
