//! The checks on one object, in the order in which the server meets it: its kind, its shape, then its meaning.

use std::cell::{Cell, RefCell, RefMut};

use kubefit_yaml::{Node, NodeId};

use crate::bundle::Object;
use crate::cursor::Cursor;
use crate::custom::{self, Definitions};
use crate::finding::Finding;
use crate::target::Target;
use crate::{Rule, reading, schema, server};

/// For one object. Its faults can be as many as its bytes, and a finding takes a thousand times the memory.
const MOST_FINDINGS: usize = 10_000;

pub(crate) struct Inspection<'a> {
    pub object: &'a Object,
    pub target: &'a Target<'a>,
    findings: RefCell<Vec<Finding>>,
    /// How many findings there have been, kept or not.
    pub reported: Cell<usize>,
    /// The values that the server discards before it validates, sorted.
    dropped: RefCell<Vec<NodeId>>,
}

pub(crate) fn inspect(
    object: &Object,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> Vec<Finding> {
    let inspection = Inspection {
        object,
        target,
        findings: RefCell::default(),
        reported: Cell::new(0),
        dropped: RefCell::default(),
    };
    if let Some(kind) = object.built_in {
        schema::check(&inspection, kind);
        // An object that does not decode has no meaning to check: whatever followed would be an echo of the cause.
        if !inspection.has_errors() && !inspection.is_full() {
            server::check(inspection.root(), kind);
            custom::check_built_in(inspection.root(), kind);
        }
    } else if !schema::check_unknown_kind(&inspection, definitions) {
        custom::check_resource(inspection.root(), definitions);
    }
    let mut findings = inspection.findings.take();
    if inspection.is_full() {
        findings
            .iter_mut()
            .for_each(|finding| finding.repair = None);
        let message = format!(
            "kubefit does not check or fix an object with more than {MOST_FINDINGS} findings"
        );
        findings.push(Finding::on(
            &reading::LIMIT_EXCEEDED,
            object,
            object.root(),
            message,
        ));
    }
    findings
}

impl<'a> Inspection<'a> {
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
    pub fn revise(&self, checks: impl FnOnce(), mut keep: impl FnMut(&mut Finding) -> bool) {
        let earlier = self.findings.borrow().len();
        checks();
        let mut found = self.findings.borrow_mut().split_off(earlier);
        found.retain_mut(&mut keep);
        self.findings.borrow_mut().append(&mut found);
    }

    /// Hides a field's value from cursors, as the server discards it unseen.
    pub fn drop_value(&self, value: Node<'_>) {
        let mut dropped = self.dropped.borrow_mut();
        let index = dropped.partition_point(|id| *id < value.id());
        dropped.insert(index, value.id());
    }

    pub fn is_dropped(&self, value: Node<'_>) -> bool {
        self.dropped.borrow().binary_search(&value.id()).is_ok()
    }
}
