- id: codex-patch-guard
  name: no half-applied patch
  description: Blocks a commit that holds only part of a patch from git codex-patch.
  entry: git-codex-patch hook pre-commit
  language: golang
  pass_filenames: false
  always_run: true
