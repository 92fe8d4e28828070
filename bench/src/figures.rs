//! Prints figures beside their targets, as the Markdown tables of docs/performance.md.

#[derive(Default)]
pub struct Figures {
    has_missed: bool,
}

impl Figures {
    pub fn begin(&mut self, benchmark: &str) {
        println!("\n| {:<72} | {:>14} | Target |\n| --- | ---: | --- |", format!("`{benchmark}`"), "Figure");
    }

    /// A figure with no target.
    pub fn show(&mut self, what: &str, value: f64, unit: &str) {
        print(what, value, unit, "");
    }

    pub fn at_most(&mut self, what: &str, value: f64, target: f64, unit: &str) {
        self.against(what, value, unit, &format!("at most {target}"), value <= target);
    }

    pub fn at_least(&mut self, what: &str, value: f64, target: f64, unit: &str) {
        self.against(what, value, unit, &format!("at least {target}"), value >= target);
    }

    pub fn all_met(&self) -> bool {
        !self.has_missed
    }

    fn against(&mut self, what: &str, value: f64, unit: &str, target: &str, is_met: bool) {
        self.has_missed |= !is_met;
        print(what, value, unit, &format!("{target}: {}", if is_met { "met" } else { "**missed**" }));
    }
}

fn print(what: &str, value: f64, unit: &str, remark: &str) {
    let decimals = if value < 100.0 { 2 } else { 0 };
    println!("| {what:<72} | {:>14} | {remark} |", format!("{value:.decimals$} {unit}"));
}
