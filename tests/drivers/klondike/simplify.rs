//! Simpler versions of a Klondike script on which a student's code goes wrong.

/// The script with only a final `show`, and then without the house rule.
pub fn simplify(script: &[String]) -> Vec<Vec<String>> {
    let mut shown_once = script.to_vec();
    shown_once.retain(|line| line != "show");
    shown_once.push("show".into());

    let mut standard = script.to_vec();
    standard[0] = script[0].replace(" waste-to-position", "");
    vec![shown_once, standard]
}
