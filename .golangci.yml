version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      mode: restricted
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
