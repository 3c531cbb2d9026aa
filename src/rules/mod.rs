//! The five rulesets.
