version: "2"

run:
  build-tags: [dendrite]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    forbidigo:
      forbid:
        - pattern: ^time\.Sleep$
          msg: wait on an event, or on a named timer with a reason
        - pattern: ^(fmt\.Print(|f|ln)|print|println)$
          msg: standard output may be carrying MCP, so write to the stream that was given
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions:
        - (net/http.ResponseWriter).Write
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
    rules:
      - path: _test\.go
        linters: [forbidigo]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/roombrowser/roombrowser

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
