"""Words and tokens as arrays: the ground that concepts and features are computed on."""
