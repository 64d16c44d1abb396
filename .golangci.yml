version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    misspell:
      # The prose is British; these are Pulumi's and Go's spellings.
      ignore-rules: [canceled, color]
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions: ["(*os.File).Close", os.Remove, os.RemoveAll]
    # Imports run one way; see docs/architecture.md.
    depguard:
      rules:
        leaves:
          files: ["**/watch/*.go", "**/themes/*.go", "!$test"]
          deny: [{pkg: stacktail/, desc: it knows nothing of the rest}]
        journal:
          files: ["**/journal/**/*.go", "**/journal/*.go", "!$test"]
          list-mode: lax
          allow: [stacktail/journal]
          deny: [{pkg: stacktail/, desc: journal knows nothing of state or screens}]
        replay:
          files: ["**/replay/*.go", "**/replay/analysis/*.go", "**/replay/words/*.go", "!$test"]
          list-mode: strict
          allow:
            - stacktail/journal$
            - stacktail/journal/entry$
            - stacktail/journal/plain$
            - stacktail/journal/property$
            - stacktail/replay$
            - stacktail/replay/analysis$
            - cmp$
            - errors$
            - fmt$
            - iter$
            - maps$
            - math$
            - slices$
            - sort$
            - strings$
            - time$
        live:
          files: ["**/replay/live/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, stacktail/journal$, stacktail/journal/entry$, stacktail/replay$, stacktail/watch$]
        record:
          files: ["**/record/*.go", "**/record/**/*.go", "!$test"]
          list-mode: lax
          allow: [stacktail/journal, stacktail/record, stacktail/runs, stacktail/watch]
          deny: [{pkg: stacktail/, desc: record knows nothing of replay or screens}]
        report:
          files: ["**/report/*.go", "!$test"]
          list-mode: lax
          allow: [stacktail/journal, stacktail/replay$, stacktail/replay/analysis$, stacktail/replay/words$]
          deny: [{pkg: stacktail/, desc: report knows nothing of the UI}]
        runs:
          files: ["**/runs/*.go", "!$test"]
          list-mode: lax
          allow: [stacktail/journal, stacktail/replay, stacktail/report$]
          deny: [{pkg: stacktail/, desc: runs knows nothing of recording or screens}]
        tui:
          files: ["**/tui/*.go", "**/tui/**/*.go", "!$test"]
          list-mode: lax
          allow: [stacktail/journal, stacktail/replay, stacktail/themes, stacktail/tui]
          deny:
            - {pkg: stacktail/, desc: tui only shows a feed}
            - {pkg: github.com/goccy/go-json, desc: tui knows nothing of wire formats}
        engines:
          files:
            - "**/journal/entry/*.go"
            - "**/journal/internal/**/*.go"
            - "**/journal/property/*.go"
            - "**/record/*.go"
            - "**/report/*.go"
            - "**/runs/*.go"
            - "**/tui/*.go"
            - "**/tui/**/*.go"
            - "!$test"
          deny:
            - {pkg: stacktail/journal/pulumi, desc: it names no engine}
            - {pkg: stacktail/journal/tofu, desc: it names no engine}
            - {pkg: stacktail/record/pulumi, desc: it names no engine}
            - {pkg: stacktail/record/tofu, desc: it names no engine}
        shipping:
          files: ["!$test", "!**/e2e/**", "!**/doctest/**"]
          deny:
            - {pkg: stacktail/journal/journaltest, desc: it is for tests}
            - {pkg: stacktail/tui/termtest, desc: it is for tests}
            - {pkg: stacktail/cli/doctest, desc: it is for tests}
            - {pkg: github.com/pulumi/, desc: only e2e imports Pulumi}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
