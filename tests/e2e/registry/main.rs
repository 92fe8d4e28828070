//! Publishing and fetching rules, with a real registry, oras and cosign.
