"""The course to hand out: which lessons are needless, what fits a budget, and where the weeks end."""
