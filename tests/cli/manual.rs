//! The manual's examples, run as they are printed.

use std::path::Path;

use crate::harness::Scratch;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each command of a page's `console` blocks and of its table of recipes, with its output.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples = Vec::new();
    for block in page
        .split("```console\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
    {
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, output) = example.split_once('\n').unwrap_or((example, ""));
            examples.push((command.to_owned(), output.trim_end().to_owned()));
        }
    }
    for line in page.lines().filter(|_| page.starts_with("# Recipes")) {
        if let [_, command, " | ", output, " |"] = line.split('`').collect::<Vec<_>>()[..] {
            examples.push((format!("chesswalk {command}"), output.to_owned()));
        }
    }
    examples
}

#[test]
fn every_example_prints_what_the_manual_says() {
    let scratch = Scratch::new();
    scratch.copy(&format!("{ROOT}/data/knight"), "data/knight");
    let pages = std::fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([Path::new(ROOT).join("README.md")]);
    let all: Vec<_> = pages
        .flat_map(|page| examples(&std::fs::read_to_string(page).unwrap()))
        .collect();
    assert!(all.len() > 15);
    for (command, expected) in all {
        let output = scratch
            .shell(&format!("chesswalk() {{ \"$0\" \"$@\"; }}; {command}"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim_end(),
            expected,
            "{command}"
        );
    }
}
