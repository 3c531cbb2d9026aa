//! Range, sight and cover, as plain facts.
