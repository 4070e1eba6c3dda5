//! A handout's README, and the command in it that installs the program.

use anyhow::{Result, ensure};
use minijinja::context;

use super::request::Request;
use crate::course::{Assignment, EXERCISES, Tree, workspace};
use crate::text;

pub fn readme(request: &Request, tree: &Tree) -> Result<String> {
    let (course, exercises) = (&request.course_files.course, &request.exercises);
    let assignment = request.assignment;
    let first = exercises.first();
    let graded = exercises.iter().find(|it| !it.practice);
    let drivers = request.course_files.all_drivers()?;
    let assignments = course.assignments.iter();
    let assignments = assignments.filter(|it| request.covers(&it.name));
    let has_points = assignments.clone().any(|it| course.has_points(it));
    let is_a_page = |path: &&String| path.starts_with("docs/") && path.matches('/').count() == 1;
    workspace::render(
        include_str!("readme.md.in"),
        context! {
            title => text::printable(&course.title),
            assignment,
            handed_in => assignment.filter(|_| has_points),
            deadlines => Vec::from_iter(assignments.filter_map(deadline_in_words)),
            has_scratch => course.has_library(),
            criteria => Vec::from_iter(course.criteria_of(assignment).iter().map(|it| {
                let description = Vec::from_iter(it.description.split_whitespace()).join(" ");
                let entry = format!("**{}**, out of {}. {description}", it.name, it.points);
                text::printable(entry.trim_end())
            })),
            rust_version => workspace::rust_version(course),
            source => request.install_from.as_deref().map(install_arguments).transpose()?,
            first => graded.or(first).map_or("NAME", |it| &it.name),
            first_file => first.map_or(EXERCISES.into(), |it| it.work_path()),
            warm_up => exercises.iter().find(|it| it.stands_alone()).map(|it| &it.name),
            has_library => exercises.iter().any(|it| it.own_crate().is_none()),
            module => exercises.iter().find(|it| !it.practice && it.own_crate().is_none()).map(|it| &it.name),
            package => exercises.iter().find_map(|it| it.own_crate()),
            has_lessons => exercises.iter().any(|it| tree.contains_key(&it.lesson_path())),
            has_game => drivers.iter().any(|driver| request.has(&driver.exercise)),
            docs => Vec::from_iter(tree.keys().filter(is_a_page).cloned()),
        },
    )
}

/// When `assignment` is due, and what late work loses. The handout's `course.toml` tells the same. The extensions are
/// left out, as they name students.
fn deadline_in_words(assignment: &Assignment) -> Option<String> {
    let deadline = assignment.deadline.as_ref()?;
    let when = match &deadline.due {
        Some(due) => {
            let offset = due.strftime("UTC%:z").to_string();
            let zone = due.time_zone().iana_name().unwrap_or(&offset);
            format!("on {} ({zone})", due.strftime("%A, %-d %B %Y, at %H:%M"))
        }
        None => "when your course system says".into(),
    };
    let (percent, most) = (deadline.penalty.percent, deadline.penalty.max_percent);
    let loses = format!(" Late work loses {percent}% of its mark");
    let penalty = match deadline.penalty.per_day {
        _ if percent == 0.0 => String::new(),
        false => format!("{loses}."),
        true if most < 100.0 => format!("{loses} for each day begun, up to {most}%."),
        true => format!("{loses} for each day begun."),
    };
    let name = text::printable(&assignment.name);
    Some(format!("**`{name}` is due {when}.**{penalty}"))
}

/// What `cargo install` needs to find the program, in a form that every shell reads alike.
pub fn install_arguments(source: &str) -> Result<String> {
    let is_special = |c: char| c.is_control() || "\"$`!".contains(c);
    ensure!(
        !source.is_empty() && !source.contains(is_special) && !source.ends_with('\\'),
        "--install-from needs a git address or a folder, without \", $, `, ! or a final \\."
    );
    Ok(if source.contains("://") {
        format!("--git \"{source}\" patience")
    } else {
        format!("--path \"{source}\"")
    })
}
