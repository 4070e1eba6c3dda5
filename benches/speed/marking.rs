//! Saving a comment on the marking page and opening the next student, in a small and a large class.

use std::time::Instant;

use serde_json::json;

use crate::bench::{Bench, median, seconds};
use crate::class::Submission;
use crate::fixture::write;
use crate::mark_command::MarkCommand;
use crate::marker::Marker;

const STEPS: usize = 40;

pub fn measure(bench: &mut Bench) {
    let course = bench.course("marked");
    let manifest = std::fs::read_to_string(course.join("course.toml")).unwrap();
    write(
        &course.join("course.toml"),
        manifest + "\n[[criterion]]\nname = 'style'\npoints = 10\n",
    );
    let [small, large] = [50, 500].map(|size| {
        let (class, out) = (format!("class-{size}"), format!("marks-{size}"));
        // The page does the same work for any code, and equal code is quick to grade.
        let work = Submission::real_fixture("second_solution");
        (0..size).for_each(|number| work.write_to(&course.join(&class).join(format!("sample-{number}"))));
        seconds(&mut bench.patience(&course, &["grade", &class, "--out", &out]), &[0]);
        let command = MarkCommand::start(&mut bench.patience(&course, &["mark", &out]));
        let marker = Marker::at(&command.address);
        let mut page = marker.load(&marker.get("").location);
        let step = |_| {
            let start = Instant::now();
            let comment = json!({"action": "comment", "text": "Too long.", "criterion": "style", "costs": "1", "share": "on", "file": "1", "line": "20"});
            page = marker.load(&page.save(comment).next());
            start.elapsed().as_secs_f64()
        };
        median((0..STEPS).map(step).collect())
    });
    bench.compare(
        "Saving a comment and opening the next student, of 500",
        large,
        "the same, of 50",
        small,
    );
}
