//! Battle reports.
