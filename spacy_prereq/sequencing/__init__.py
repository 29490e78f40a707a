"""The corpus step: pure functions over records."""

BUILT_IN = {
    "default": "default:order",
}
