version: 2
project_name: stacktail

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X stacktail/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, docs/*]

snapshot:
  version_template: "0.0.0-{{ .ShortCommit }}"

# The archives are built, and not published anywhere.
release:
  disable: true
changelog:
  disable: true
