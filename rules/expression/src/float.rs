//! Floats as Go prints them, since the tools that these rules stand in for compare that text.

/// Go's `%g` and `%v`: the shortest digits, with an exponent below 1e-4 and from 1e6 on.
pub fn like_go(value: f64) -> String {
    if value.is_infinite() {
        return if value > 0.0 { "+Inf" } else { "-Inf" }.into();
    }
    let scientific = format!("{value:e}");
    match split(&scientific) {
        Some((_, exponent)) if !(-4..6).contains(&exponent) => with_go_exponent(&scientific),
        _ => value.to_string(),
    }
}

/// Rust's `1.5e3` as Go's `1.5e+03`.
pub fn with_go_exponent(scientific: &str) -> String {
    split(scientific).map_or_else(|| scientific.into(), |(digits, exponent)| format!("{digits}e{exponent:+03}"))
}

fn split(scientific: &str) -> Option<(&str, i32)> {
    let (digits, exponent) = scientific.split_once('e')?;
    Some((digits, exponent.parse().ok()?))
}
