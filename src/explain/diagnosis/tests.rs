use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;
use crate::runner::{Call, Cause, Failure, Outcome};

fn failed(function: &str, cause: Cause) -> Outcome {
    let code = format!("{function}()");
    Outcome::Failed(Failure {
        cause,
        call: Some(Call {
            code,
            ..Call::default()
        }),
        place: None,
        trace: Default::default(),
        refusal: None,
        output: String::new(),
    })
}

fn mismatch(function: &str, actual: &str) -> Outcome {
    let (question, expected) = (String::new(), String::from("[1, 2, 3]"));
    failed(
        function,
        Cause::Mismatch {
            skipped_lines: 0,
            question,
            expected,
            actual: actual.into(),
        },
    )
}

/// The first two rules are about `f`, and the third is about `g`.
fn verdict_of(rules: impl Iterator<Item = Vec<Outcome>>) -> ExerciseVerdict {
    let rule = |(at, outcomes): (usize, Vec<Outcome>)| RuleVerdict {
        name: at.to_string(),
        sentence: format!("`{}`", ["f", "f", "g"][at]),
        cases: Vec::from_iter(
            outcomes
                .into_iter()
                .enumerate()
                .map(|(at, it)| CaseVerdict {
                    name: at.to_string(),
                    ..CaseVerdict::only(it)
                }),
        ),
        ..RuleVerdict::new("", "", Vec::new())
    };
    ExerciseVerdict {
        rules: rules.enumerate().map(rule).collect(),
        ..ExerciseVerdict::blank("e")
    }
}

/// A word for each rule, and a character for each case: `.` passed, `?` is not written, `!` timed
/// out, and a letter is the answer that was seen. The rule `-` did not run.
fn verdict(seen: &str) -> ExerciseVerdict {
    verdict_of(
        seen.split(' ')
            .zip(["f", "f", "g"])
            .map(|(cases, function)| {
                let outcome = |seen| match seen {
                    '.' => Outcome::Passed,
                    '?' => failed(
                        function,
                        Cause::NotWritten {
                            task: String::new(),
                        },
                    ),
                    '!' => failed(function, Cause::TimedOut),
                    _ => mismatch(function, &seen.to_string()),
                };
                cases.trim_matches('-').chars().map(outcome).collect()
            }),
    )
}

#[rstest]
#[case::all_right(".... ... ...", "")]
#[case::exactly_one("ab.. ... c..", "first")]
#[case::other_values("ax.. ... c..", "")]
#[case::fewer_failures("a... ... c..", "")]
#[case::the_rest_is_unwritten("ab.. ??? ???", "first")]
#[case::its_own_rule_is_half_written("a?.. ... c..", "")]
#[case::beside_an_unknown_one("ab.x ... c.y", "first")]
#[case::after_an_unknown_one("...x ... .e.", "fourth")]
#[case::part_of_a_wider_unknown_one("ab.. ..a c..", "")]
#[case::two_known_ones("ab.. ... ce.", "first fourth")]
#[case::the_one_that_accounts_for_more("..d. d.. ...", "third")]
#[case::the_one_that_is_not_refuted("..d. ... ...", "second")]
#[case::two_would_fit("..d. ??? ???", "")]
#[case::a_getter_that_others_call(".... .h. ..h", "getter")]
#[case::a_getter_that_others_do_not_call(".... .h. ...", "getter")]
#[case::a_getter_that_is_not_written(".... ??? ..h", "")]
#[case::a_rival_that_is_not_written("???? ??? i..", "in g")]
#[case::after_an_unknown_one_in_its_function(".... ... xe.", "")]
#[case::after_an_unknown_one_that_tends_to_spread("xx.. ... i..", "")]
#[case::three_in_one_rule("abd! ... c..", "")]
#[case::a_loop("...! ... ...", "loop")]
#[case::a_loop_that_stops_the_run("...! - -", "")]
fn a_mistake_is_named_only_if_nothing_speaks_against_it(#[case] seen: &str, #[case] says: &str) {
    let changed = |function: &str, are_getters| MistakenFunctions {
        functions: vec![function.into()],
        are_getters,
    };
    let known = [
        ("ab.. ... c..", "first"),
        ("..d. ... ...", "second"),
        ("..d. d.. ...", "third"),
        (".... ... .e.", "fourth"),
        ("...! ... ...", "loop"),
    ];
    let mut mistakes = Vec::from(
        known.map(|(it, says)| Signature::of(&[verdict(it)], says, &MistakenFunctions::default())),
    );
    mistakes.push(Signature::of(
        &[verdict(".... .h. ..h")],
        "getter",
        &changed("f", true),
    ));
    mistakes.push(Signature::of(
        &[verdict(".... i.. i..")],
        "in f",
        &changed("f", false),
    ));
    mistakes.push(Signature::of(
        &[verdict(".... ... i..")],
        "in g",
        &changed("g", false),
    ));
    let diagnoses = Signatures::of(mistakes).diagnose(&verdict(seen)).all();
    assert_eq!(diagnoses.join(" "), says);
}

#[rstest]
#[case::one_order(&["[3, 2, 1]", "[3, 2, 1]"], "[2, 1, 3]", false)]
#[case::any_order(&["[3, 2, 1]", "[1, 3, 2]"], "[2, 1, 3]", true)]
#[case::other_values(&["[3, 2, 1]", "[1, 3, 2]"], "[2, 1, 4]", false)]
#[case::other_fields(&["Die { sides: 6, up: 1 }"], "Die { max: 6, top: 1 }", true)]
#[case::no_fields(&["Some(Die { sides: 6 })"], "Some(Die(6))", true)]
#[case::other_values_in_fields(&["Die { sides: 6 }"], "Die { sides: 5 }", false)]
fn chance_and_private_names_are_no_part_of_a_signature(
    #[case] recorded: &[&str],
    #[case] seen: &str,
    #[case] matches: bool,
) {
    let verdict = |actual: &&str| verdict_of([vec![mismatch("f", actual)]].into_iter());
    let signature = Signature::of(
        &Vec::from_iter(recorded.iter().map(verdict)),
        "",
        &MistakenFunctions::default(),
    );
    assert_eq!(signature.describes(&verdict(&seen)), matches);
}
