"""An audit for authors: where a course uses what it has not yet taught."""
