use std::io;

use kubefit::File;
use kubefit_workspace::Replacement;

use super::memory::{Files, Memory};

const EDIT: &str = "# saved by an editor\n";

fn budget(name: &str, version: &str) -> String {
    format!(
        "apiVersion: policy/{version}\nkind: PodDisruptionBudget\nmetadata: {{name: {name}}}\nspec: {{selector: {{matchLabels: {{a: b}}}}}}\n"
    )
}

fn old_files() -> Files {
    ["a", "b"]
        .map(|name| (format!("{name}.yaml"), budget(name, "v1beta1")))
        .into()
}

/// Fixes the old files, and lets something happen at one moment. Returns the error and the files afterwards.
fn fix_with_trouble(
    moment: &'static str,
    trouble: fn(&mut Files) -> io::Result<()>,
) -> (String, Files) {
    let mut host = Memory::with_files(old_files());
    host.interference = Some(Box::new(move |event, files| {
        if event == moment {
            trouble(files)
        } else {
            Ok(())
        }
    }));
    let (code, screen) = host.run("fix .");
    assert_eq!(code, 2, "{moment}: {screen}");
    (screen, host.files.into_inner().unwrap())
}

#[test]
fn a_full_disk_leaves_no_file_changed_and_no_draft() {
    for moment in ["create b.yaml.kubefit-new", "overwrite b.yaml"] {
        let (screen, files) = fix_with_trouble(moment, |_| Err(io::ErrorKind::StorageFull.into()));
        assert_eq!(
            screen,
            "error: cannot write `b.yaml`: the disk is full, so no file was changed\n"
        );
        assert_eq!(files, old_files());
    }
}

#[test]
fn an_edit_during_the_run_is_never_overwritten() {
    let edit = |files: &mut Files| {
        files.insert("b.yaml".to_owned(), EDIT.to_owned());
        Ok(())
    };
    let mut expected = old_files();
    edit(&mut expected).unwrap();
    for moment in [
        "create a.yaml.kubefit-new",
        "create b.yaml.kubefit-new",
        "overwrite a.yaml",
    ] {
        let (screen, files) = fix_with_trouble(moment, edit);
        assert_eq!(
            screen,
            "error: `b.yaml` was edited while kubefit ran, so no file was changed\n"
        );
        assert_eq!(files, expected, "{moment}");
    }
}

#[test]
fn taking_changes_back_spares_an_edit_too() {
    let (screen, files) = fix_with_trouble("overwrite b.yaml", |files| {
        files.insert("a.yaml".to_owned(), EDIT.to_owned());
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(
        screen.ends_with("these stay changed: `a.yaml`\n"),
        "{screen}"
    );
    assert_eq!(files["a.yaml"], EDIT);
}

#[test]
fn a_file_that_is_left_damaged_keeps_its_draft() {
    let (screen, files) = fix_with_trouble("overwrite b.yaml", |files| {
        files.insert("b.yaml".to_owned(), "apiVer".to_owned());
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(
        screen.contains("its whole text is in `b.yaml.kubefit-new`"),
        "{screen}"
    );
    assert_eq!(files["b.yaml.kubefit-new"], budget("b", "v1"));
}

#[test]
fn a_file_that_is_given_twice_cannot_get_two_texts() {
    let host = Memory::with_files([("a.yaml", "old")]);
    let mut replacement = Replacement::new(&host);
    let mut edit = |text| replacement.edit(&File::new("a.yaml", "old"), &File::new("a.yaml", text));
    assert!(edit("new").is_ok() && edit("new").is_ok());
    assert!(edit("other").unwrap_err().0.contains("given twice"));
}
