//! Deciding which known mistake, if any, one failure shows.
//!
//! A mistake *fits* if some test fails just as its signature says, and no test passes that it must fail.
//! That alone proves little: a test that reaches a `todo!` gives no evidence, and a second mistake may
//! fail more tests, or change what one of them sees. So most of this file looks for reasons to name no
//! mistake:
//! - Another mistake, with a different sentence, matches the tests just as well.
//! - A failure that no known mistake accounts for looks like this one: the same kind of answer from
//!   the same function, or a panic in the same line.
//! - A more basic failure is unexplained and could be the cause: it is in the same function, in one
//!   that this one calls, or in a case that known mistakes fail together with this one.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use super::signature::Signature;
use super::symptom::{self, Symptom};
use crate::explain::first_failure::{is_about, may_follow_from};
use crate::explain::notation::tested_function;
use crate::runner::{CaseVerdict, Cause, ExerciseVerdict, Failure, Outcome, RuleVerdict};

/// The visible cases that pass and those that are wrong, each by its [`symptom::test_key`]. A case that reached a
/// `todo!` or did not run is in neither group.
pub struct Evidence<'a> {
    verdict: &'a ExerciseVerdict,
    pub passed: BTreeSet<String>,
    pub wrong: BTreeMap<String, WrongCase<'a>>,
}

/// A case that fails for any reason but a `todo!`.
pub struct WrongCase<'a> {
    rule: &'a RuleVerdict,
    case: &'a CaseVerdict,
    pub failure: &'a Failure,
    pub symptom: Symptom,
}

/// A known mistake that fits the evidence.
pub struct Fit<'a> {
    pub mistake: &'a Signature,
    /// The tests that failed with exactly the symptom in the mistake's signature.
    pub matched: BTreeSet<&'a String>,
    /// Whether one of the mistake's optional tests passes.
    has_passing_test: bool,
}

impl<'a> Evidence<'a> {
    pub fn of(verdict: &'a ExerciseVerdict) -> Evidence<'a> {
        let (mut passed, mut wrong) = (BTreeSet::new(), BTreeMap::new());
        for rule in verdict.rules.iter().filter(|rule| !rule.hidden) {
            for case in &rule.cases {
                let test = symptom::test_key(rule, case);
                if let Some(failure) = case.failure().filter(|it| !it.is_unwritten()) {
                    let symptom = Symptom::of(failure);
                    let case = WrongCase {
                        rule,
                        case,
                        failure,
                        symptom,
                    };
                    wrong.insert(test, case);
                } else if case.outcome == Outcome::Passed {
                    passed.insert(test);
                }
            }
        }
        Evidence {
            verdict,
            passed,
            wrong,
        }
    }

    /// How `mistake` fits this evidence, or `None` if it does not.
    pub fn fit<'s>(&self, mistake: &'s Signature) -> Option<Fit<'s>> {
        let tests = || mistake.symptoms.keys();
        let is_required = |test: &String| !mistake.optional.contains(test);
        let passes = |test: &String| self.passed.contains(test);
        let is_matched = |test: &&String| {
            let seen = self.wrong.get(*test);
            seen.is_some_and(|seen| seen.symptom.is(&mistake.symptoms[*test]))
        };
        let matched = BTreeSet::from_iter(tests().filter(is_matched));
        let is_seen = match tests().any(is_required) {
            true => matched.iter().any(|test| is_required(test)),
            false => !matched.is_empty(),
        };
        let is_refuted = tests().any(|test| is_required(test) && passes(test));
        let is_written = mistake.direct.is_empty()
            || mistake.direct.iter().any(|it| self.wrong.contains_key(it));
        (is_seen && is_written && !is_refuted).then(|| Fit {
            mistake,
            matched,
            has_passing_test: tests().any(passes),
        })
    }

    /// The key of each test whose failure shows one of the `known` mistakes, with that mistake. The most basic
    /// failure is judged first, and then the others in the order of the tests.
    pub fn name_mistakes<'s>(&self, known: &[&'s Signature]) -> Vec<(String, &'s Signature)> {
        let fits = Vec::from_iter(known.iter().filter_map(|mistake| self.fit(mistake)));
        if fits.is_empty() {
            return Vec::new();
        }
        let first = self.verdict.first_failure();
        let failures = first.into_iter().chain(self.verdict.failures());
        let (mut named, mut unnamed) = (Vec::<(String, &Signature)>::new(), Vec::new());
        let mut judged = BTreeSet::new();
        for (rule, case, _) in failures.filter(|(rule, ..)| !rule.hidden) {
            let test = symptom::test_key(rule, case);
            if !self.wrong.contains_key(&test) || !judged.insert(test.clone()) {
                continue;
            }
            let has_own_cause = |fit: &&Fit| {
                !unnamed.iter().any(|earlier| {
                    fit.matched.contains(earlier) || self.may_share_a_cause(known, earlier, &test)
                })
            };
            match self.choose(&fits, &test).filter(has_own_cause) {
                Some(fit) => named.push((test, fit.mistake)),
                None if named.iter().any(|(_, mistake)| mistake.affects(&test)) => {}
                None => unnamed.push(test),
            }
        }
        named
    }

    /// Whether the unknown mistake that fails the test `earlier` may well fail `later` too. The known
    /// mistakes show which tests tend to fail together.
    fn may_share_a_cause(&self, known: &[&Signature], earlier: &String, later: &String) -> bool {
        let (one, other) = (&self.wrong[earlier], &self.wrong[later]);
        let is_alike = discriminant(&one.failure.cause) == discriminant(&other.failure.cause);
        let fails_both = |mistake: &&Signature| {
            let tests = || mistake.symptoms.keys();
            let failing = tests().filter(|test| self.wrong.contains_key(*test));
            let passing = tests().filter(|test| self.passed.contains(*test));
            mistake.affects(earlier) && mistake.affects(later) && failing.count() >= passing.count()
        };
        (is_alike && one.function() == other.function()) || known.iter().any(fails_both)
    }

    /// The one of `fits` that best explains the failure of `test`, or `None` if there is any doubt.
    fn choose<'f, 's>(&self, fits: &'f [Fit<'s>], test: &String) -> Option<&'f Fit<'s>> {
        let rivals = Vec::from_iter(fits.iter().filter(|fit| fit.matched.contains(test)));
        // A rival wins if it matches the same tests and more. If both match the same tests, one that has no passing
        // test wins.
        let beats = |rival: &Fit, fit: &Fit| match rival.matched == fit.matched {
            true => fit.has_passing_test && !rival.has_passing_test,
            false => rival.matched.is_superset(&fit.matched),
        };
        let mut best = rivals.clone();
        best.retain(|fit| !rivals.iter().any(|rival| beats(rival, fit)));
        let says = &best.first()?.mistake.says;
        if best.iter().any(|fit| fit.mistake.says != *says) {
            return None;
        }
        let wrong = self.wrong.get(test)?;
        best.into_iter().find(|fit| {
            !self.lacks_evidence(fit, wrong)
                && !self.may_come_from_a_helper(fit, wrong)
                && !self.may_be_a_lookalike(fit, fits, wrong)
        })
    }

    /// Whether tests that could tell this mistake from others gave no result. That is so if an endless loop kept
    /// later rules from running, or if a case of the same rule that the mistake should fail reached a `todo!`.
    fn lacks_evidence(&self, fit: &Fit, wrong: &WrongCase) -> bool {
        let mut visible = self.verdict.rules.iter().filter(|it| !it.hidden);
        let is_cut_short = visible.any(|it| it.cases.is_empty());
        let mut unwritten = wrong.rule.cases.iter().filter(|case| is_unwritten(case));
        let should_fail = |case| fit.mistake.affects(&symptom::test_key(wrong.rule, case));
        (is_cut_short && symptom::is_endless(&wrong.failure.cause)) || unwritten.any(should_fail)
    }

    /// Whether a function that this failure relies on has another mistake, which could be its cause.
    fn may_come_from_a_helper(&self, fit: &Fit, wrong: &WrongCase) -> bool {
        self.unmatched(fit).any(|(_, other)| {
            let helper = other.function().filter(|it| is_about(other.rule, it));
            helper.is_some_and(|helper| may_follow_from(wrong.rule, wrong.case, helper))
        })
    }

    /// Whether the real cause may be a wider, unknown mistake that only looks like `fit` in some tests. The sign of
    /// that is a similar failure which no known mistake accounts for.
    fn may_be_a_lookalike(&self, fit: &Fit, fits: &[Fit], wrong: &WrongCase) -> bool {
        let is_apart = |test: &String| !fit.mistake.affects(test);
        let stands_apart = |other: &&Fit| other.matched.iter().any(|test| is_apart(test));
        let others = Vec::from_iter(fits.iter().filter(stands_apart).map(|it| it.mistake));
        let is_accounted_for = |test: &str| others.iter().any(|other| other.affects(test));
        let (mut accounted_for, unexplained): (Vec<_>, Vec<_>) =
            (self.unmatched(fit)).partition(|(test, _)| is_accounted_for(test));
        // Allow at most one other known mistake for the remaining cases of this rule. With more, almost any failure
        // would match.
        accounted_for.retain(|(_, case)| case.rule.name == wrong.rule.name);
        let covers_rest =
            |other: &&Signature| accounted_for.iter().all(|(test, _)| other.affects(test));
        if !accounted_for.is_empty() && !others.iter().any(covers_rest) {
            return true;
        }
        let has_another_mistake = self.wrong.keys().any(is_apart);
        unexplained.iter().any(|(_, other)| {
            wrong.resembles(other) || (!has_another_mistake && other.function() == wrong.function())
        })
    }

    /// The wrong cases that did not fail with the symptom that `fit` predicts.
    fn unmatched(&self, fit: &Fit) -> impl Iterator<Item = (&String, &WrongCase<'a>)> {
        let all = self.wrong.iter();
        all.filter(|(test, _)| !fit.matched.contains(test))
    }
}

impl Signature {
    /// Whether the mistake fails the test with this key, at least at times.
    fn affects(&self, test: &str) -> bool {
        self.symptoms.contains_key(test)
    }
}

impl WrongCase<'_> {
    /// The name of the function that this case tests.
    pub fn function(&self) -> Option<&str> {
        tested_function(self.failure, &self.rule.sentence)
    }

    /// Whether both fail so alike that they probably have one cause.
    fn resembles(&self, other: &WrongCase) -> bool {
        use Cause::{Assertion, Mismatch, Panic};
        let is_same_rule = self.rule.name == other.rule.name;
        let (own, others) = (self.failure, other.failure);
        match (&own.cause, &others.cause) {
            (Panic { .. }, Panic { .. }) => own.place == others.place,
            _ if self.function() != other.function() => false,
            (Mismatch { actual: one, .. }, Mismatch { actual: two, .. }) => {
                match (is_unchanged(own, one), is_unchanged(others, two)) {
                    (true, true) => true,
                    // A whole board rarely matches a signature by chance, so only another failure in the same rule
                    // casts doubt on it.
                    _ if one.contains('\n') || two.contains('\n') => is_same_rule,
                    _ => kind_of(one) == kind_of(two),
                }
            }
            (Assertion { message: one }, Assertion { message: two }) => {
                is_same_rule || symptom::first_line(one) == symptom::first_line(two)
            }
            (one, two) if symptom::is_endless(one) => symptom::is_endless(two),
            (one, two) => one == two,
        }
    }
}

fn is_unwritten(case: &CaseVerdict) -> bool {
    case.failure().is_some_and(Failure::is_unwritten)
}

/// Whether `state` is what it was before the failed call.
fn is_unchanged(failure: &Failure, state: &str) -> bool {
    failure.call.as_ref().is_some_and(|it| it.before == state)
}

/// The word that `value` starts with, such as `true`, `Some` or `Err(TooLow`. It is empty for numbers, texts and
/// lists, so those all count as one kind.
fn kind_of(value: &str) -> &str {
    let start = if value.starts_with("Err(") { 4 } else { 0 };
    let length = value[start..].find(|c: char| !c.is_alphabetic());
    let kind = &value[..length.map_or(value.len(), |length| start + length)];
    let is_a_word = kind.contains(char::is_lowercase);
    if is_a_word { kind } else { "" }
}
