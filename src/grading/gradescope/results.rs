//! `results.json`: a submission's result as Gradescope shows it.
//!
//! Until the marks are published, a student sees nothing that includes the hidden tests' points.

use serde::Serialize;
use serde_json::json;

use Visibility::{AfterPublished, Hidden, Visible};

use crate::course::Points;
use crate::grading::model::{ExerciseResult, Mark, Status};
use crate::grading::render::feedback;
use crate::ui::{Lines, Tone};

#[derive(Serialize)]
pub struct Results {
    /// Gradescope needs a score even where there is no mark.
    score: Points,
    output: String,
    /// Always `text`. The default is HTML, in which the `<T>` of `Vec<T>` would vanish.
    output_format: &'static str,
    test_output_format: &'static str,
    visibility: Visibility,
    stdout_visibility: Visibility,
    tests: Vec<Test>,
    /// Stored with the result, but not shown.
    extra_data: serde_json::Value,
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
    /// Used only for the standard output. If any test had this, Gradescope would never show the student their total.
    Hidden,
}

impl Test {
    fn new(name: &str, passed: bool, output: impl ToString, visibility: Visibility) -> Test {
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
    /// `concerns` are the reasons for the staff to look at the submission.
    pub fn new(mark: &Mark, release_hidden: bool, concerns: &[String]) -> Results {
        let (mut tests, summary) = (Vec::new(), feedback::mark_summary(mark));
        let mut output;
        if let (Some(earned), Some(total)) = (mark.piece.earned(), mark.total()) {
            output = introduction(mark);
            for exercise in mark.piece.exercises() {
                tests.extend(for_exercise(exercise, release_hidden));
            }
            if total < earned {
                let penalty = Test::new("Late penalty", false, &summary, AfterPublished);
                tests.push(penalty.worth(-f64::from(earned - total), Points::ZERO));
            }
        } else {
            output = Lines::new(Tone::Bad, "NOT GRADED. The 0 is not a mark.");
            output.append(summary);
            let name = match mark.status() {
                Status::Unreadable => "Not graded: the submission could not be read",
                _ => "Not graded: the grader failed",
            };
            tests.push(Test::new(name, false, &output, Visible));
        }
        if !concerns.is_empty() {
            let name = "For the staff: needs a look";
            let words = "Staff: the reasons are in the autograder's output.\n";
            tests.push(Test::new(name, false, words, AfterPublished));
        }
        for (number, test) in (1..).zip(&mut tests) {
            test.number = format!("{number}");
        }
        Results {
            score: mark.total().unwrap_or(Points::ZERO),
            output: output.to_string(),
            output_format: "text",
            test_output_format: "text",
            visibility: Visible,
            stdout_visibility: Hidden,
            tests,
            extra_data: json!({ "needs_a_look": concerns }),
        }
    }
}

/// The text above the tests, which the student sees at once.
fn introduction(mark: &Mark) -> Lines {
    let rules = mark.piece.exercises().iter().flat_map(|it| &it.rules);
    let (hidden, visible): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.hidden);
    let passed = visible.iter().filter(|rule| rule.passed).count();
    let mut lines = Lines::default();
    lines.plain(format!("{passed} of {} visible rules pass.", visible.len()));
    if !hidden.is_empty() {
        lines.plain("Hidden tests count too. You see their points when the marks are published.");
    }
    match (mark.lateness.in_words(), mark.lateness.penalty_percent) {
        (None, _) => {}
        (Some(late), 0.0) => lines.plain(format!("The work was {late}.")),
        (Some(late), percent) => lines.advice(format!(
            "The work was {late}, which costs {percent}% of the mark."
        )),
    }
    feedback::add_notes(&mut lines, &mark.piece);
    lines
}

/// One entry for the visible rules, and one for any hidden ones. They add up to the exercise's mark.
fn for_exercise(exercise: &ExerciseResult, release_hidden: bool) -> Vec<Test> {
    let (hidden, visible): (Vec<_>, Vec<_>) = exercise.rules.iter().partition(|rule| rule.hidden);
    let failed = visible.iter().filter(|rule| !rule.passed).count();
    let hidden_max = exercise.worth(|rule| rule.hidden);
    let with_all_hidden = exercise.worth(|rule| rule.hidden || rule.passed);
    let visible_score = (with_all_hidden - hidden_max).min(exercise.earned());

    let mut output = Lines::default();
    feedback::add_visible_losses(&mut output, exercise);
    let test = Test::new(&exercise.name, failed == 0, output, Visible);
    let mut tests = vec![test.worth(visible_score, exercise.points - hidden_max)];
    if !hidden.is_empty() {
        let name = format!("{}: hidden tests", exercise.name);
        let mut output = Lines::default();
        feedback::add_hidden_losses(&mut output, exercise, release_hidden);
        let passed = hidden.iter().all(|rule| rule.passed);
        let test = Test::new(&name, passed, output, AfterPublished);
        tests.push(test.worth(exercise.earned() - visible_score, hidden_max));
    }
    tests
}
