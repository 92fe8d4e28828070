//! What holds for any text. The seed is fixed; `PROPTEST_CASES` makes a run longer.

use crate::current;
use kubehale_sdk::Status;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const VALUES: &str = r"0 1 -1 9223372036854775807 -9223372036854775808 2u 0x1F 1.5 1e308 '' 'é%s%' 'a' '1h' b'\xff' true null
    [] [1,'é'] {} {'a':1} e spec spec.zones spec.none spec.?ratio status.phase status.conditions timestamp(0) duration('1s')";
const OPERATORS: &str = "+ - * / % == != < >= in && ||";
const METHODS: &str =
    "size charAt indexOf lastIndexOf replace split substring join format matches orValue value last getHours";
const FUNCTIONS: &str =
    "! - int uint double string bytes type timestamp duration base64.decode optional.of strings.quote";
const SCRAPS: &str = r#"( ) [ ] { } . .? ? : , ' " ''' \ \u \x ` r b 0x 1e é // has all map e, ="#;

fn words(text: &'static str) -> impl Strategy<Value = String> + Clone {
    select(text.split_whitespace().collect::<Vec<_>>()).prop_map(String::from)
}

fn expression() -> impl Strategy<Value = String> {
    words(VALUES).prop_recursive(3, 12, 3, |inner| {
        let arguments = prop::collection::vec(inner.clone(), 0..3);
        prop_oneof![
            (inner.clone(), words(OPERATORS), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            (inner.clone(), words(METHODS), arguments).prop_map(|(a, f, args)| format!("{a}.{f}({})", args.join(","))),
            (words(FUNCTIONS), inner.clone()).prop_map(|(f, a)| format!("({f}({a}))")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a}[{b}]")),
            (inner.clone(), words("all exists filter map optMap"), inner)
                .prop_map(|(a, f, b)| format!("{a}.{f}(e,{b})")),
        ]
    })
}

fn soup() -> impl Strategy<Value = String> {
    let scrap = prop_oneof![words(VALUES), words(OPERATORS), words(SCRAPS), words(SCRAPS), "[ \r\n]|\\PC"];
    prop::collection::vec(scrap, 1..10).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_a_verdict_or_an_error_at_a_place_in_it(text in prop_oneof![soup(), expression()]) {
        if let Err(error) = current(&text) {
            let place: Vec<usize> = error.split(':').skip(1).take(2).map(|number| number.parse().unwrap()).collect();
            let line = text.split('\n').nth(place[0] - 1).unwrap();
            prop_assert!(place[1] <= line.chars().count() + 1, "{error}");
        }
    }

    #[test]
    fn an_expression_and_its_negation_are_never_both_healthy(left in expression(), right in expression()) {
        let is_healthy = |text: String| current(&text).is_ok_and(|verdict| verdict.status == Status::Healthy);
        let (equal, unequal) = (format!("{left} == {right}"), format!("{left} != {right}"));
        prop_assert!(!(is_healthy(equal) && is_healthy(unequal)));
    }

    #[test]
    fn a_quoted_string_reads_as_itself(text in any::<String>()) {
        let escaped: String = text.chars().map(|c| format!("\\U{:08x}", c as u32)).collect();
        let json = serde_json::to_string(&text).unwrap();
        let verdict = current(&format!("'{escaped}' == {json} && size({json}) == {}", text.chars().count()));
        prop_assert_eq!(verdict.unwrap().status, Status::Healthy);
    }
}
