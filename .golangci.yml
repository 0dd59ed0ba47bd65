version: "2"

run:
  tests: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - nilerr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        engine:
          files: ["**/engine/**"]
          deny:
            - { pkg: syscall/js, desc: the engine runs natively too }
            - { pkg: github.com/toruscope/toruscope/site, desc: imports run one way }
        portable:
          files: ["**/engine/**", "!**/engine/cli/**", "!**/engine/bench/**", "!**/engine/support/reftest/**", "!$test"]
          deny:
            - { pkg: os$, desc: read files through an fs.FS }
            - { pkg: os/exec, desc: only cli and bench touch the OS }
            - { pkg: net/http, desc: too large for the page }
            - { pkg: regexp, desc: too large for the page }
            - { pkg: text/template, desc: too large for the page }
            - { pkg: html/template, desc: too large for the page }
    errcheck:
      exclude-functions:
        - (*bufio.Writer).WriteString # a bufio.Writer keeps its error for Flush
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).Write
        # These return their diagnostic for chaining, and cannot fail.
        - (*github.com/toruscope/toruscope/engine/diag.Diagnostic).Advise
        - (*github.com/toruscope/toruscope/engine/diag.Diagnostic).At
        - (*github.com/toruscope/toruscope/engine/diag.Diagnostic).AsWarning
        - (*github.com/toruscope/toruscope/engine/config.Config).Locate
    forbidigo:
      forbid:
        - pattern: ^slices\.Sort(ed)?(Stable)?Func$
          msg: each type of element adds a copy of the sort to the page's download; use package stable
    gocognit:
      min-complexity: 40
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo] # these are not in the page
        path: _test\.go$|(^|/)engine/(cli|bench|support/stable)/|(^|/)site/(bundle|release|server|app/apptest)/

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
