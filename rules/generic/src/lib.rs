//! The rule for kinds that no other rule matches.
