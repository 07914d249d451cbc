//! What checks work with: one object and its findings, a cursor that reads it, and one that fills
//! in its defaults.

mod cursor;
mod defaults;
pub(crate) mod repair;

use std::cell::{Cell, RefCell, RefMut};

use kubefit_model::{Finding, LIMIT_EXCEEDED, Object, Request, Rule, Sort, Target};
use kubefit_yaml::{Amendment, Draft, Node, NodeId, Origin};

pub(crate) use self::cursor::Cursor;
pub use self::cursor::quantity_of;
pub(crate) use self::defaults::Defaults;

/// The most findings that one object keeps. It can have as many faults as bytes, and a finding
/// takes a thousand times the memory.
const MOST_FINDINGS: usize = 10_000;

pub(crate) struct Inspection<'a> {
    pub object: &'a Object,
    pub target: &'a Target<'a>,
    pub request: Request<'a>,
    findings: RefCell<Vec<Finding>>,
    /// How many findings there have been, kept or not.
    pub reported: Cell<usize>,
    /// The paths of the findings on values that an update keeps from the old object.
    on_kept_values: RefCell<Vec<Option<String>>>,
    /// How the decoded values differ from the written ones.
    amendments: RefCell<Vec<(NodeId, Amendment)>>,
}

impl<'a> Inspection<'a> {
    pub fn new(object: &'a Object, target: &'a Target<'a>) -> Self {
        Self {
            object,
            target,
            request: target.request(object),
            findings: RefCell::default(),
            reported: Cell::new(0),
            on_kept_values: RefCell::default(),
            amendments: RefCell::default(),
        }
    }

    pub fn finish(self) -> Vec<Finding> {
        let mut findings = self.findings.take();
        let on_kept_values: foldhash::HashSet<_> = self.on_kept_values.take().into_iter().collect();
        if !on_kept_values.is_empty() {
            // A warning on what the manifest does not hold is no news of this update.
            findings
                .retain(|finding| finding.is_error() || !on_kept_values.contains(&finding.path));
            for finding in findings
                .iter_mut()
                .filter(|finding| on_kept_values.contains(&finding.path))
            {
                finding.message += "; the update keeps this value from the object in the cluster";
                finding.help = Some(self.request.advice_to_remove().to_owned());
            }
        }
        if self.is_full() {
            for finding in &mut findings {
                (finding.repair, finding.migration) = (None, None);
            }
            let message = format!(
                "kubefit does not check or fix an object with more than {MOST_FINDINGS} findings"
            );
            findings.push(Finding::on(
                &LIMIT_EXCEEDED,
                self.object,
                self.object.root(),
                message,
            ));
        }
        findings
    }

    pub fn root(&'a self) -> Cursor<'a> {
        Cursor::new(self, self.object.root())
    }

    /// Records a finding, and lends it back for its help and related places.
    pub fn report(
        &self,
        rule: &'static Rule,
        node: Node<'_>,
        message: impl Into<String>,
    ) -> RefMut<'_, Finding> {
        let finding = Finding::on(rule, self.object, node, message);
        if node.origin() == Origin::Kept {
            self.on_kept_values.borrow_mut().push(finding.path.clone());
        }
        RefMut::map(self.findings.borrow_mut(), |findings| {
            self.reported.set(self.reported.get() + 1);
            findings.truncate(MOST_FINDINGS - 1);
            let index = findings.len();
            findings.push(finding);
            &mut findings[index]
        })
    }

    /// Whether findings are being lost to [`MOST_FINDINGS`], so that checks may as well stop.
    pub fn is_full(&self) -> bool {
        self.reported.get() > MOST_FINDINGS
    }

    pub fn has_errors(&self) -> bool {
        self.findings.borrow().iter().any(Finding::is_error)
    }

    /// Runs some checks, then lets the caller change or remove what they found.
    pub fn revise<T>(
        &self,
        checks: impl FnOnce() -> T,
        mut keep: impl FnMut(&mut Finding) -> bool,
    ) -> T {
        let earlier = self.findings.borrow().len();
        let result = checks();
        let mut found = self.findings.borrow_mut().split_off(earlier);
        found.retain_mut(&mut keep);
        self.findings.borrow_mut().append(&mut found);
        result
    }

    /// Notes that the server discards a value unseen.
    pub fn drop_value(&self, value: Node<'_>) {
        self.amend(value, Amendment::Drop);
    }

    /// Notes what the server makes of a value. Of two notes on one value, the first counts unless
    /// the second drops it.
    pub fn amend(&self, value: Node<'_>, amendment: Amendment) {
        self.amendments.borrow_mut().push((value.id(), amendment));
    }

    /// One of the object's nodes as it has just been decoded.
    pub fn decoded(&self, node: Node<'_>) -> Draft {
        let mut amendments = self.amendments.take();
        amendments.sort_on(|(id, amendment)| (*id, *amendment != Amendment::Drop));
        amendments.dedup_by_key(|(id, _)| *id);
        self.object.draft(node.id(), &amendments)
    }

    /// Goes on with a changed form of the object.
    pub fn continue_on(self, object: &'a Object) -> Self {
        Self { object, ..self }
    }
}
