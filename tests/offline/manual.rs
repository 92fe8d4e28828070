//! What the docs say that the program or the checkout can confirm.

use kubehale_tests::{Workdir, repo};
use std::fs::read_to_string;

#[test]
fn the_command_reference_is_the_help() {
    let dir = Workdir::new().env("COLUMNS", "110");
    let help = |command: &str| dir.kubehale(&format!("{command} --help")).exits(0).stdout;
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|it| !["", "help"].contains(it));
    let mut page = format!("# Commands\n\nGenerated from `--help`.\n\n```text\n{overview}```\n");
    commands.for_each(|command| page += &format!("\n## {command}\n\n```text\n{}```\n", help(command)));
    let page: String = page.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if std::env::var_os("KUBEHALE_BLESS").is_some() {
        std::fs::write(repo("docs/commands.md"), &page).unwrap();
    }
    assert!(page.contains("\n## wait\n"));
    assert!(read_to_string(repo("docs/commands.md")).unwrap() == page, "run this test with KUBEHALE_BLESS=1");
}

#[test]
fn there_is_a_man_page_for_each_command() {
    let dir = Workdir::new();
    dir.kubehale("man .").exits(0);
    assert!(read_to_string(dir.path("kubehale-wait.1")).unwrap().contains(r"\-\-timeout"));
}

#[test]
fn the_readme_shows_real_output() {
    let (readme, dir) = (read_to_string(repo("README.md")).unwrap(), Workdir::new());
    let eval = |app: &str| dir.kubehale(&format!("eval '{}'", repo(app).display()));
    eval("examples/apps/healthy.yaml").exits(0);
    let table = eval("examples/apps/broken.yaml").exits(1).stdout;
    assert!(readme.contains(&format!("$ kubehale eval examples/apps/broken.yaml\n{table}```")), "{table}");
}

#[test]
fn the_readme_lists_every_page_and_every_link_leads_somewhere() {
    let readme = read_to_string(repo("README.md")).unwrap();
    let pages: Vec<_> = std::fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let pages = pages.into_iter().filter(|path| path.extension().is_some_and(|it| it == "md"));
    for page in pages.chain([repo("README.md")]) {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "the README lacks {name}");
        let text = read_to_string(&page).unwrap();
        // Code stands between backticks, and may hold what looks like a link.
        let links = text.split('`').step_by(2).flat_map(|prose| prose.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split([')', '#']).next()).filter(|link| !link.contains("://")) {
            assert!(page.with_file_name(link).exists(), "{name} links to {link}");
        }
    }
}
