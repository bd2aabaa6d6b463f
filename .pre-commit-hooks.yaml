# Both hooks look at all configured paths on every commit: a changed or deleted schema makes
# blocks stale in files that the commit does not touch.
- id: stubgen-check
  name: stubgen check
  description: Fail when a generated block differs from its schema.
  entry: ffi-stubgen check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: stubgen-update
  name: stubgen update
  description: Regenerate the blocks that differ from their schemas.
  entry: ffi-stubgen update
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
