//! What holds for any text. The seed is fixed; `PROPTEST_CASES` makes a run longer.

use crate::{judge, success, wait};
use kubehale_sdk::{Status, Verdict};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

const GJSON: &str = r#"status.conditions spec.zones spec.config status type . . . .# .#( ) )# | == != > % ~ * ? \ " ' "é" , in (
    ! [ ] { } : 0 .@flatten .@fromstr .@tostr .@dig: .@join .@group .@keys .@reverse :{"deep":true} !true !"\" é"#;
const JSONPATH: &str = r#".status.conditions .spec.zones .type .tries . .. * [ ] [0] [-1] [*] [1:] [?( @ )] == < " ' "é" , : - \
    { } = 1 9223372036854775807 -9223372036854775808 true é"#;
const JQ: &str =
    r#".status .spec.zones . [] | , ( ) [ ] " \( == 1 - test("é") sub(""; "é") fromdate todate @base64d $x as if é"#;

fn soup(scraps: &'static str) -> impl Strategy<Value = String> {
    let scrap = select(scraps.split_whitespace().collect::<Vec<_>>()).prop_map(String::from);
    prop::collection::vec(prop_oneof![9 => scrap, 1 => "[ \r\n]|\\PC"], 0..8).prop_map(|scraps| scraps.concat())
}

fn assert_placed(answer: Result<Verdict, String>, text: &str) {
    if let Err(error) = answer {
        let place: Vec<usize> = error.split(':').skip(1).take(2).map(|number| number.parse().unwrap()).collect();
        assert!(place[1] <= text.split('\n').nth(place[0] - 1).unwrap().chars().count() + 1, "{error}");
    }
}

fn is_healthy(answer: Result<Verdict, String>) -> bool {
    answer.is_ok_and(|verdict| verdict.status == Status::Healthy)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_selector_gives_a_verdict_or_an_error_at_a_place_in_it(start in "(status.conditions)?", rest in soup(GJSON)) {
        let text = start + &rest;
        assert_placed(success(&text), &text);
    }

    #[test]
    fn so_does_any_json_path(rest in soup(JSONPATH)) {
        let text = format!("jsonpath={rest}");
        assert_placed(wait(&text), &text.replace('\n', " "));
    }

    #[test]
    fn so_does_any_jq(rest in soup(JQ)) {
        let text = format!("jq:{rest}");
        assert_placed(success(&text), &text);
    }

    #[test]
    fn a_query_finds_a_string_exactly_where_it_is_equal(stored in any::<String>(), other in "\\PC?") {
        prop_assume!(!stored.starts_with('~'));
        let object = json!({"list": [{"nested": {"key": stored}}, {"key": stored, "n": 1}]});
        let wanted = json!(format!("{stored}{other}"));
        let by_gjson = json!({"success": format!("list.#(key=={wanted}).n == 1")});
        let by_json_path = json!({"for": [format!("jsonpath={{.list[?(@.key=={wanted})].n}}=1")]});
        prop_assert_eq!(is_healthy(judge(by_gjson, &object)), other.is_empty());
        prop_assert_eq!(is_healthy(judge(by_json_path, &object)), other.is_empty());
    }
}
