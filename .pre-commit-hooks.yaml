- id: spacy-prereq-audit
  name: spacy-prereq audit
  description: Check that no page relies on a term before it is explained.
  entry: spacy-prereq audit
  args: [docs]
  language: python
  # The order is a property of all the pages, so any change to one, or to what declares it, checks them all.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"  # the first to know the stage by that name
