//! Finding the student's editor, and the command that opens it at a line.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::course::Location;

const VS_CODE_FORKS: [&str; 8] = [
    "cursor",
    "windsurf",
    "codium",
    "positron",
    "antigravity",
    "code-insiders",
    "code-server",
    "code-oss",
];
const JETBRAINS: [&str; 4] = ["rustrover", "clion", "idea", "pycharm"];
const ZED: [&str; 3] = ["zed", "zeditor", "zedit"];

pub struct Editor {
    program: PathBuf,
    arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpensIn {
    Terminal,
    OwnWindow,
}

impl Editor {
    /// `VISUAL`, or else `EDITOR`, or else the IDE whose terminal this is.
    pub fn find() -> Result<Editor> {
        for name in ["VISUAL", "EDITOR"] {
            let setting = variable(name);
            // A path with spaces is often left without quotes.
            let words = match Path::new(&setting).is_file() {
                true => vec![setting],
                false => split_words(&setting),
            };
            if let Some((program, arguments)) = words.split_first() {
                let program = find_program(program).with_context(|| {
                    format!("{name} names `{program}`, which was not found. Correct {name}.")
                })?;
                let arguments = arguments.to_vec();
                return Ok(Editor { program, arguments });
            }
        }
        let launchers = ide_launchers();
        let Some(usual) = launchers.iter().find(|it| !it.contains('/')) else {
            bail!("No editor is known. Set EDITOR, or run patience in your IDE's terminal.");
        };
        let program = launchers.iter().find_map(|name| find_program(name));
        let program = program.with_context(|| {
            format!("Your IDE's command `{usual}` is not on the PATH. Add it, or set EDITOR.")
        })?;
        let arguments = Vec::new();
        Ok(Editor { program, arguments })
    }

    pub fn name(&self) -> String {
        let stem = self.program.file_stem().unwrap_or_default();
        stem.to_string_lossy().to_lowercase()
    }

    /// The command that opens `place`, and where the editor will appear.
    ///
    /// The command runs in `root`, and names the file by its relative path. Windows runs a `.cmd` launcher in a
    /// shell, and an exercise's relative path has no character that means anything to a shell.
    pub fn command(&self, root: &Path, place: &Location) -> (Command, OpensIn) {
        let (at_place, opens_in) = conventions_of(&self.name(), place);
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).args(at_place);
        command.current_dir(root);
        (command, opens_in)
    }
}

/// The arguments that take the editor `name` to `place`, and where it appears.
fn conventions_of(name: &str, place: &Location) -> (Vec<String>, OpensIn) {
    use OpensIn::*;
    let Location { path, line } = place;
    let prefix = |prefix| vec![format!("{prefix}{line}"), path.clone()];
    let flag = vec!["--line".into(), line.to_string(), path.clone()];
    let suffix = vec![place.to_string()];
    let goto = vec!["--goto".into(), place.to_string()];
    // Such an editor might take anything more for a second file.
    let no_line = vec![path.clone()];
    // On Windows, some names end in 64, as `idea64.exe` does.
    match name.trim_end_matches("64") {
        name if name == "code" || VS_CODE_FORKS.contains(&name) => (goto, OwnWindow),
        name if JETBRAINS.contains(&name) => (flag, OwnWindow),
        name if ZED.contains(&name) => (suffix, OwnWindow),
        "subl" | "sublime_text" => (suffix, OwnWindow),
        "kate" | "kwrite" | "mate" => (flag, OwnWindow),
        "gvim" | "mvim" | "gedit" | "gnome-text-editor" | "geany" | "bbedit" => {
            (prefix("+"), OwnWindow)
        }
        "notepad++" => (prefix("-n"), OwnWindow),
        "notepad" | "open" => (no_line, OwnWindow),
        "hx" | "helix" => (suffix, Terminal),
        "vi" | "vim" | "nvim" | "nano" | "pico" | "micro" | "emacs" | "emacsclient" | "kak"
        | "joe" | "mg" | "mcedit" | "editor" | "sensible-editor" => (prefix("+"), Terminal),
        _ => (no_line, Terminal),
    }
}

/// The commands that may start the IDE whose terminal this is, the likeliest first.
fn ide_launchers() -> Vec<String> {
    // VS Code's forks all set `TERM_PROGRAM` to `vscode`. These two variables tell them apart, as they name the
    // running application or its folder.
    let helper = variable("VSCODE_GIT_ASKPASS_MAIN");
    let signs = (helper.clone() + &variable("__CFBundleIdentifier")).to_lowercase();
    // A remote window of VS Code itself runs from `.vscode-server`, which must not be taken for the fork
    // `code-server`.
    let signs = signs.replace(" - ", "-").replace("vscode-server", "code");
    let is_running = |name: &&str| signs.contains(name);
    let mut names: Vec<&str> = Vec::new();
    if variable("TERM_PROGRAM") == "vscode" {
        names.extend(VS_CODE_FORKS.into_iter().filter(is_running));
        names.push("code");
        // The launcher is inside the application, and may not be on the PATH. Over WSL or SSH, and in
        // a container, the one in `remote-cli` reaches the window. One in `bin` would start a server.
        let inside = helper.rsplit_once("/extensions/").map(|(application, _)| {
            let remote = Some(format!("{application}/bin/remote-cli"));
            let remote = remote.filter(|it| Path::new(it).is_dir());
            remote.unwrap_or(format!("{application}/bin"))
        });
        let in_folder = |folder| names.iter().map(move |name| format!("{folder}/{name}"));
        let own = inside.iter().flat_map(in_folder);
        return own.chain(names.iter().map(|it| it.to_string())).collect();
    }
    if variable("TERMINAL_EMULATOR").starts_with("JetBrains") {
        names.extend(JETBRAINS.into_iter().filter(is_running));
        names.extend(signs.contains("intellij").then_some("idea"));
        names.extend(JETBRAINS);
        let launchers = |name| ["", "64", ".sh"].map(|ending| format!("{name}{ending}"));
        return names.into_iter().flat_map(launchers).collect();
    }
    if variable("TERM_PROGRAM") == "zed" || !variable("ZED_TERM").is_empty() {
        names.extend(ZED);
    }
    names.into_iter().map(String::from).collect()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// The absolute path of the program `name`. `Command` would search the `PATH` too, but on Windows not for a `.cmd`
/// file.
fn find_program(name: &str) -> Option<PathBuf> {
    let places = match Path::new(name).components().count() {
        1 => (env::split_paths(&env::var_os("PATH")?).map(|it| it.join(name))).collect(),
        _ => vec![PathBuf::from(name)],
    };
    let mut files = places.iter().flat_map(|it| spellings(it, cfg!(windows)));
    std::path::absolute(files.find(|file| file.is_file())?).ok()
}

/// The file names that `program` may have. On Windows it needs an ending such as `.exe`, as a file without one is a
/// script for another system.
fn spellings(program: &Path, is_windows: bool) -> Vec<PathBuf> {
    const ENDINGS: [&str; 4] = ["exe", "com", "cmd", "bat"];
    let ending = program.extension().unwrap_or_default();
    if !is_windows || ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)) {
        return vec![program.into()];
    }
    ENDINGS.map(|it| program.with_added_extension(it)).into()
}

/// Splits at spaces outside quotes. A backslash escapes only a space, as Windows has it in paths.
fn split_words(setting: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = setting.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('"' | '\'', None) => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            _ if Some(character) == quote => quote = None,
            (' ' | '\t', None) => words.extend(word.take()),
            ('\\', None) if characters.next_if_eq(&' ').is_some() => {
                word.get_or_insert_default().push(' ');
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::blank("  ", &[])]
    #[case::empty_argument("emacsclient -a ''  -t", &["emacsclient", "-a", "", "-t"])]
    #[case::windows(r#""C:\My Tools\code.cmd" -r"#, &[r"C:\My Tools\code.cmd", "-r"])]
    #[case::escaped_space(r"/My\ Tools/subl $HOME", &["/My Tools/subl", "$HOME"])]
    fn a_setting_is_split_into_words(#[case] setting: &str, #[case] words: &[&str]) {
        assert_eq!(split_words(setting), words);
    }

    #[test]
    fn windows_looks_for_launchers_and_not_for_the_shell_script_beside_them() {
        let on_windows = |name| spellings(Path::new(name), true);
        let expected = ["code.exe", "code.com", "code.cmd", "code.bat"].map(PathBuf::from);
        assert_eq!(on_windows("code"), expected);
        assert_eq!(on_windows("code.CMD"), [Path::new("code.CMD")]);
    }

    #[rstest]
    #[case("vim", "+7 a.rs", OpensIn::Terminal)]
    #[case("hx", "a.rs:7", OpensIn::Terminal)]
    #[case("unheard-of", "a.rs", OpensIn::Terminal)]
    #[case("Code.cmd", "--goto a.rs:7", OpensIn::OwnWindow)]
    #[case("rustrover64.exe", "--line 7 a.rs", OpensIn::OwnWindow)]
    #[case("notepad++.exe", "-n7 a.rs", OpensIn::OwnWindow)]
    fn each_editor_gets_the_line_in_its_own_way(
        #[case] program: PathBuf,
        #[case] expected: &str,
        #[case] opens_in: OpensIn,
    ) {
        let (arguments, path) = (Vec::new(), "a.rs".into());
        let editor = Editor { program, arguments };
        let (command, found) = editor.command(Path::new("."), &Location { path, line: 7 });
        assert!(command.get_args().eq(expected.split(' ')), "{command:?}");
        assert_eq!(found, opens_in);
    }
}
