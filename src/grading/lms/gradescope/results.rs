//! `results.json`: a submission's result as Gradescope shows it.
//!
//! Until the marks are published, a student sees nothing that includes the hidden tests' points.

use serde::Serialize;

use crate::course::Points;
use crate::grading::reports::class::StudentReport;
use crate::grading::reports::feedback;
use crate::grading::result::{ExerciseResult, Status};
use crate::ui::{Lines, Tone};

#[derive(Serialize)]
pub struct Results {
    /// Gradescope needs a score even where there is no mark.
    score: Points,
    output: String,
    /// The default is HTML, in which the `<T>` of `Vec<T>` would vanish.
    output_format: &'static str,
    test_output_format: &'static str,
    visibility: Visibility,
    stdout_visibility: Visibility,
    tests: Vec<Test>,
    extra_data: ExtraData,
}

/// Gradescope stores this with the result, apart from the entries that it shows.
#[derive(Serialize)]
struct ExtraData {
    needs_a_look: Vec<String>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    number: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Points>,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: Visibility,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Visibility {
    Visible,
    AfterPublished,
    /// Only for the standard output. A hidden test would keep the total from the student for good.
    Hidden,
}

impl Test {
    fn new(name: &str, passed: bool, output: &Lines, visibility: Visibility) -> Test {
        Test {
            name: name.to_string(),
            number: String::new(),
            score: None,
            max_score: None,
            status: if passed { "passed" } else { "failed" },
            output: output.to_string(),
            output_format: "text",
            visibility,
        }
    }

    fn worth(self, score: impl Into<f64>, max_score: Points) -> Test {
        Test {
            score: Some(score.into()),
            max_score: Some(max_score),
            ..self
        }
    }
}

impl Results {
    /// `doubts` are further things for the staff to look at.
    pub fn new(member: &StudentReport, release_hidden: bool, doubts: &[String]) -> Results {
        let mut tests = Vec::new();
        let mut output = Lines::default();
        if let (Some(earned), Some(total)) = (member.result.earned(), member.total()) {
            output = introduction(member);
            for exercise in &member.result.exercises {
                tests.extend(for_exercise(exercise, release_hidden));
            }
            if total < earned {
                let overview = feedback::overview(member);
                let penalty =
                    Test::new("Late penalty", false, &overview, Visibility::AfterPublished);
                tests.push(penalty.worth(-f64::from(earned - total), Points::ZERO));
            }
        } else {
            output.add(Tone::Bad, "NOT GRADED. The 0 is not a mark.");
            output.append(feedback::overview(member));
            let name = match member.result.status {
                Status::Unreadable => "Not graded: the submission could not be read",
                _ => "Not graded: the grader failed",
            };
            tests.push(Test::new(name, false, &output, Visibility::Visible));
        }
        let needs_a_look = concerns(member, doubts);
        if !needs_a_look.is_empty() {
            let mut words = Lines::default();
            words.add(
                Tone::Plain,
                "Staff: the reasons are in the autograder's output.",
            );
            let name = "For the staff: needs a look";
            tests.push(Test::new(name, false, &words, Visibility::AfterPublished));
        }
        for (number, test) in (1..).zip(&mut tests) {
            test.number = format!("{number}");
        }
        Results {
            score: member.total().unwrap_or(Points::ZERO),
            output: output.to_string(),
            output_format: "text",
            test_output_format: "text",
            visibility: Visibility::Visible,
            stdout_visibility: Visibility::Hidden,
            tests,
            extra_data: ExtraData { needs_a_look },
        }
    }
}

fn introduction(member: &StudentReport) -> Lines {
    let mut lines = Lines::default();
    let exercises = member.result.exercises.iter();
    let rules = exercises.flat_map(|exercise| &exercise.rules);
    let (hidden, visible): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.hidden);
    let passed = visible.iter().filter(|rule| rule.passed).count();
    let count = visible.len();
    lines.add(
        Tone::Plain,
        format!("{passed} of {count} visible rules pass."),
    );
    if !hidden.is_empty() {
        let later = "Hidden tests count too. You see their points when the marks are published.";
        lines.add(Tone::Plain, later);
    }
    match (member.lateness.in_words(), member.lateness.penalty_percent) {
        (None, _) => {}
        (Some(late), 0.0) => lines.add(Tone::Plain, format!("The work was {late}.")),
        (Some(late), percent) => lines.add(
            Tone::Advice,
            format!("The work was {late}, which costs {percent}% of the mark."),
        ),
    }
    for note in &member.result.notes {
        lines.add(Tone::Advice, format!("Note: {note}"));
    }
    lines
}

/// One entry for the visible rules, and one for any hidden ones. They add up to the exercise's mark.
fn for_exercise(exercise: &ExerciseResult, release_hidden: bool) -> Vec<Test> {
    let rules = || exercise.rules.iter();
    let failed = |hidden| {
        rules()
            .filter(|it| it.hidden == hidden && !it.passed)
            .count()
    };
    let share = |passed| exercise.points.share(passed, exercise.rules.len());
    let hidden_rules = rules().filter(|rule| rule.hidden).count();
    let hidden_max = share(hidden_rules);
    let visible_score = share(exercise.rules.len() - failed(false)) - hidden_max;
    let visible_score = visible_score.min(exercise.earned());

    let output = feedback::visible_losses(exercise);
    let visible = Test::new(
        &exercise.name,
        failed(false) == 0,
        &output,
        Visibility::Visible,
    );
    let mut tests = vec![visible.worth(visible_score, exercise.points - hidden_max)];
    if hidden_rules > 0 {
        let name = format!("{}: hidden tests", exercise.name);
        let output = feedback::hidden_losses(exercise, release_hidden);
        let hidden = Test::new(
            &name,
            failed(true) == 0,
            &output,
            Visibility::AfterPublished,
        );
        tests.push(hidden.worth(exercise.earned() - visible_score, hidden_max));
    }
    tests
}

/// What is printed for the staff: the reasons to look, and every test that failed, hidden ones too.
pub fn for_staff(member: &StudentReport, doubts: &[String]) -> Lines {
    let mut lines = feedback::overview(member);
    for concern in concerns(member, doubts) {
        lines.add(Tone::Advice, format!("Needs a look: {concern}"));
    }
    lines.gap();
    lines.append(feedback::details(&member.result.exercises, true));
    lines
}

fn concerns(member: &StudentReport, doubts: &[String]) -> Vec<String> {
    let concerns = member.concerns().into_iter().map(String::from);
    concerns.chain(doubts.iter().cloned()).collect()
}
