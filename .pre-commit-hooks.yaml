- id: codex-patch-guard
  name: no half-applied patch
  description: Blocks a commit that holds only part of a patch from git codex-patch.
  entry: git-codex-patch hook pre-commit
  language: golang
  # The name "pre-commit" for this stage is unknown to the framework before 3.2.
  stages: [commit]
  pass_filenames: false
  always_run: true
