//! Checks each file as a bundle of its own, and indexes what is installed only once.

use kubefit_model::File;

use crate::{Checker, Report};

impl Checker {
    /// One report on what happens if each of these files is applied alone.
    pub fn check_separately(&self, files: &[File]) -> Report {
        // This has what there is to say about the installed files.
        let mut report = self.check(&[]);
        let (installed, mut locator) = (self.installed_index(), self.locator(&[]));
        for file in files.chunks(1) {
            let bundle = self.read(file);
            let mut findings = self.findings_over(&installed, file, &bundle);
            report.summary += self.sum_up(&bundle, &mut findings);
            locator.replace_input(file);
            let locate = |finding| locator.diagnostic(finding, &bundle.objects);
            report.diagnostics.extend(findings.into_iter().map(locate));
        }
        report
    }
}
