//! Lists written as one string, `"Pending|Waiting*"`, in which `*` matches any run of characters.

/// The first entry of a list, and the rest.
pub(crate) const fn split_first(list: &str) -> (&str, &str) {
    let mut at = 0;
    while at < list.len() {
        if list.as_bytes()[at] == b'|' {
            return (list.split_at(at).0, list.split_at(at + 1).1);
        }
        at += 1;
    }
    (list, "")
}

pub(crate) fn entries(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (first, rest) = (!list.is_empty()).then(|| split_first(list))?;
        list = rest;
        Some(first)
    })
}

/// How many bytes of a pattern are not `*`.
pub(crate) const fn literal_len(pattern: &str) -> usize {
    let (mut at, mut literal) = (0, 0);
    while at < pattern.len() {
        literal += (pattern.as_bytes()[at] != b'*') as usize;
        at += 1;
    }
    literal
}

pub(crate) const fn is_exact(pattern: &str) -> bool {
    literal_len(pattern) == pattern.len()
}

/// Works from the end, where API groups differ and before their leading `*`.
pub(crate) fn matches(pattern: &str, word: &str) -> bool {
    let (mut pattern, mut word) = (pattern.as_bytes(), word.as_bytes());
    let mut last_star: Option<(&[u8], &[u8])> = None;
    loop {
        (pattern, word) = match (pattern, word, last_star) {
            ([], [], _) | ([b'*'], ..) => return true,
            ([before @ .., b'*'], ..) => *last_star.insert((before, word)),
            ([before @ .., wanted], [rest @ .., found], _) if wanted == found => (before, rest),
            (.., Some((before, [rest @ .., _]))) => *last_star.insert((before, rest)),
            _ => return false,
        };
    }
}

/// Whether any entry of the list matches the word.
pub fn one_of(list: &str, word: &str) -> bool {
    entries(list).any(|pattern| matches(pattern, word))
}

#[cfg(test)]
mod tests {
    use super::one_of;

    #[test]
    fn a_star_matches_any_run() {
        for (list, word) in [("A|B", "B"), ("*", ""), ("Wait*", "Wait"), ("a*b*c", "abbcbc"), ("*.io", "a.b.io")] {
            assert!(one_of(list, word), "{list} {word}");
        }
        for (list, word) in [("", ""), ("A|B", "AB"), ("Wait*", "NoWait"), ("ab*ba", "aba"), ("*.io", "io")] {
            assert!(!one_of(list, word), "{list} {word}");
        }
    }
}
