//! Finds bases in a photo and fits their rims.
