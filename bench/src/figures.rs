//! Prints figures beside their targets.

#[derive(Default)]
pub struct Figures {
    has_missed: bool,
}

impl Figures {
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
        print(what, value, unit, &format!("{:<6} {target}", if is_met { "met" } else { "MISSED" }));
    }
}

fn print(what: &str, value: f64, unit: &str, remark: &str) {
    let decimals = if value < 100.0 { 2 } else { 0 };
    println!("{}", format!("  {what:<64} {value:>10.decimals$} {unit:<6} {remark}").trim_end());
}
