//! jq's standard library. jaq's optional part needs the real clock and is larger than the rest of
//! this rule, so what a condition can use of it is defined here.

use super::{Data, regex};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jaq_core::load::{self, parse::Def};
use jaq_core::native::{self, Filter, Fun, bome, v};
use jaq_core::{Error, RunPtr};
use jaq_json::{Val, ValR};
use jaq_std::ValT;
use kubehale_rule_expression::time::{self, SECOND};

/// jaq's definitions that rest on what is left out.
const LEFT_OUT: &str =
    "stderr debug halt_error logb significand pow10 drem nexttoward scalb gamma @html @htmld @uri @urid";

const ADDED: &str = "
    def IN(choices): . as $value | any(choices; . == $value);
    def IN(values; choices): any(values == choices; .);
    def fabs: abs;
";

pub fn definitions() -> impl Iterator<Item = Def<&'static str>> {
    let added = load::parse(ADDED, |parser| parser.defs()).into_iter().flatten();
    let all = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(added);
    all.filter(|definition| !LEFT_OUT.split(' ').any(|name| name == definition.name))
}

pub fn natives() -> impl Iterator<Item = Fun<Data>> {
    let added: [Filter<RunPtr<Data>>; 9] = [
        ("now", v(0), |_| bome(Ok(Val::from(kubehale_sdk::now() as f64)))),
        ("fromdateiso8601", v(0), |(_, input)| bome(from_date(&input))),
        ("todateiso8601", v(0), |(_, input)| bome(to_date(&input))),
        ("sqrt", v(0), |(_, input)| bome(number(&input).map(|number| number.sqrt().into()))),
        ("encode_base64", v(0), |(_, input)| bome(text(&input).map(|text| BASE64_STANDARD.encode(text).into()))),
        ("decode_base64", v(0), |(_, input)| bome(from_base64(&input))),
        ("matches", v(2), |call| bome(regex::search(call, regex::Keep::Matches))),
        ("split_", v(2), |call| bome(regex::search(call, regex::Keep::Gaps))),
        ("split_matches", v(2), |call| bome(regex::search(call, regex::Keep::Both))),
    ];
    let added = added.into_iter().map(native::run::<Data>);
    jaq_core::funs().chain(jaq_std::base_funs()).chain(jaq_json::funs()).chain(added)
}

pub fn text(value: &Val) -> Result<&str, Error<Val>> {
    let text = value.as_utf8_bytes().and_then(|bytes| str::from_utf8(bytes).ok());
    text.ok_or_else(|| Error::typ(value.clone(), "string"))
}

fn number(value: &Val) -> Result<f64, Error<Val>> {
    value.as_f64().ok_or_else(|| Error::typ(value.clone(), "number"))
}

fn from_date(value: &Val) -> ValR {
    let nanos = time::parse(text(value)?).ok_or_else(|| Error::typ(value.clone(), "RFC 3339 time"))?;
    Ok(Val::Num(jaq_json::Num::from_integral(nanos.div_euclid(SECOND) as i64)))
}

fn to_date(value: &Val) -> ValR {
    let seconds = Some(number(value)?.floor()).filter(|seconds| (-6e10..2.5e11).contains(seconds));
    Ok(time::print(seconds.ok_or_else(|| Error::typ(value.clone(), "time"))? as i128 * SECOND).into())
}

fn from_base64(value: &Val) -> ValR {
    BASE64_STANDARD.decode(text(value)?).map(Val::utf8_str).map_err(|_| Error::typ(value.clone(), "base64"))
}
