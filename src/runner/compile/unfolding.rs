//! Rewriting plain tests so that they compile without rstest's macros or Rust's test harness.
//!
//! The macros generate three functions and a module for every case. Here a file's cases become the arms of one `match`,
//! and rstest need not be built at all. `docs/speed.md` has what that saves. A file that uses anything beyond `#[test]`
//! and `#[case]` is compiled with the real macros.

use crate::course::Rule;

/// The constant in which an unfolded module lists its tests, for the probe's `main`.
pub const TABLE: &str = "TESTS_FOR_THE_RUNNER";

/// Code with any of these would behave differently without the real macros and `--test`.
const NEEDS_MACROS: [&str; 6] = ["rstest", "#[test", "#[case", "cfg(", "cfg!", "debug_assert"];

/// `source` with its tests listed in a [`TABLE`], or `None` if it is not plain. No line moves, so
/// the line numbers in errors and panics stay true.
pub fn unfold(source: &str, rules: &[Rule]) -> Option<String> {
    let mut unfolded = source.to_string();
    let mut tests = Vec::new();
    for Rule { name, plain, .. } in rules {
        let plain = plain.as_ref()?;
        for range in &plain.attributes {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = source[range.clone()].bytes().map(blank).collect();
            unfolded.replace_range(range.clone(), &blanks);
        }
        if plain.cases.is_empty() {
            tests.push((name.clone(), format!("{name}()")));
        }
        // The cases are named as rstest names them, so that `cargo test` and the runner agree.
        let digits = plain.cases.len().to_string().len();
        for (number, case) in (1..).zip(&plain.cases) {
            let label = case
                .label
                .as_ref()
                .map_or(String::new(), |label| format!("_{label}"));
            let call = format!("{name}({})", case.arguments);
            tests.push((format!("{name}::case_{number:0digits$}{label}"), call));
        }
    }
    let lines = unfolded.split_inclusive('\n');
    let unfolded: String = lines
        .map(|line| line.strip_prefix("use rstest::rstest;").unwrap_or(line))
        .collect();
    is_plain(&unfolded).then(|| unfolded + &table(&tests))
}

/// Whether `source` can be compiled without the real macros, as it stands.
pub fn is_plain(source: &str) -> bool {
    let lines = source.split_inclusive('\n');
    let code: String = lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    !NEEDS_MACROS.iter().any(|sign| code.contains(sign))
}

/// The source of a [`TABLE`], from each test's name and the call that runs it.
pub fn table(tests: &[(String, String)]) -> String {
    let names: Vec<&String> = tests.iter().map(|(name, _)| name).collect();
    let arm = |(index, (_, call)): (usize, &(String, String))| format!("    {index} => {call},\n");
    let arms: String = tests.iter().enumerate().map(arm).collect();
    format!(
        "\npub const {TABLE}: ::pretty_assertions::Table = (module_path!(), &{names:?}, |index| match index {{\n{arms}    _ => {{}}\n}});\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    fn unfolded(source: &str) -> Option<String> {
        let rules = crate::source::syntax::rules("test.rs", source).unwrap();
        unfold(source, &rules)
    }

    #[test]
    fn cases_become_calls_and_lines_stay_where_they_were() {
        let source = "use rstest::rstest;\n/// Zoë\n#[rstest]\n#[case::low(\"é\",\n 1)]\n#[case(\"\", 2)]\nfn rule(#[case] a: &str, #[case] b: u8) {}\n";
        let unfolded = unfolded(source).unwrap();
        assert!(
            unfolded.lines().nth(6).unwrap().starts_with("fn rule("),
            "{unfolded}"
        );
        for part in [
            r#"["rule::case_1_low", "rule::case_2"]"#,
            r#"0 => rule("é", 1),"#,
            r#"1 => rule("", 2),"#,
        ] {
            assert!(unfolded.contains(part), "{unfolded}");
        }
    }

    #[rstest]
    #[case::fixture("#[rstest] fn rule(cup: Cup) {}")]
    #[case::values("#[rstest] fn rule(#[values(1, 2)] a: u8) {}")]
    #[case::parsed_text("#[rstest] #[case(\"d6\")] fn rule(#[case] die: Die) {}")]
    #[case::argument_from_argument(
        "#[rstest] #[case(1, a + 1)] fn rule(#[case] a: u8, #[case] b: u8) {}"
    )]
    #[case::other_attribute("#[rstest] #[timeout(SECOND)] fn rule() {}")]
    #[case::result("#[test] fn rule() -> Result<(), E> {}")]
    #[case::full_path("#[rstest::rstest] fn rule() {}")]
    #[case::nested("mod inner { #[test] fn rule() {} }")]
    fn anything_more_is_left_to_the_real_macros(#[case] source: &str) {
        assert_eq!(unfolded(source), None);
    }
}
