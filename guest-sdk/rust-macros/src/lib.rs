//! The `#[rule]` attribute. Use it through `kubehale-sdk`.
//!
//! Written on `proc_macro` alone, which keeps a rule's first build short.

use proc_macro::{TokenStream, TokenTree};

const USAGE: &str = "#[rule] takes `skip(deletion, paused, generation)` and `check_params = FUNCTION`";

/// Makes a function the crate's health rule, and defines the constant `RULE` for tests.
///
/// The function takes `&Object` or `&Object<Spec, Status>`, and returns a `Verdict`, or a
/// `Result` of one whose error says that the rule broke. It is called only if none of the three
/// checks settles the object.
///
/// - `#[rule(skip(paused))]` turns off any of the checks `deletion`, `paused` and `generation`.
/// - `#[rule(check_params = check)]` calls `fn check() -> Result<(), String>` once for each
///   binding, before anything is judged. Its error stops the run.
#[proc_macro_attribute]
pub fn rule(options: TokenStream, mut function: TokenStream) -> TokenStream {
    let glue = glue(options, function.clone()).unwrap_or_else(|error| format!("compile_error!({error:?});"));
    function.extend(glue.parse::<TokenStream>().expect("the glue is Rust"));
    function
}

fn glue(options: TokenStream, function: TokenStream) -> Result<String, &'static str> {
    let mut tokens = function.into_iter().map(|token| token.to_string());
    let name = tokens.find(|token| token == "fn").and_then(|_| tokens.next()).ok_or("#[rule] belongs on a function")?;

    let mut checks = "::kubehale_sdk::Checks::ALL".to_owned();
    let mut check_params = "::kubehale_sdk::__private::accept_any_params".to_owned();
    for option in split_at_commas(options) {
        match &option[..] {
            [word, TokenTree::Group(names)] if word.to_string() == "skip" => {
                for check in split_at_commas(names.stream()) {
                    match TokenStream::from_iter(check).to_string().as_str() {
                        check @ ("deletion" | "paused" | "generation") => checks += &format!(".skip_{check}()"),
                        _ => return Err(USAGE),
                    }
                }
            }
            [word, equals, path @ ..] if word.to_string() == "check_params" && equals.to_string() == "=" => {
                check_params = TokenStream::from_iter(path.iter().cloned()).to_string();
            }
            _ => return Err(USAGE),
        }
    }
    Ok(format!(
        "/// This crate's rule, for `kubehale_sdk::testing`.
        pub const RULE: ::kubehale_sdk::Rule = ::kubehale_sdk::__private::rule(
            |__text| ::kubehale_sdk::__private::evaluate(__text, {checks}, {name}),
            {check_params},
        );
        ::kubehale_sdk::__export_rule!(RULE);"
    ))
}

fn split_at_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let parts = tokens.split(|token| matches!(token, TokenTree::Punct(comma) if comma.as_char() == ','));
    parts.filter(|part| !part.is_empty()).map(<[TokenTree]>::to_vec).collect()
}
