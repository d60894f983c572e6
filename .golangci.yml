version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^testing\.(T|B|F|TB)\.Skip(f|Now)?$
          msg: no test may skip; one that needs the emulated stack carries the build tag aws

    # Imports point one way: entry points → service → engine → workflow → expression, calendar.
    # A lax rule allows all that it does not deny, and the longest matching prefix decides.
    depguard:
      rules:
        below-the-entry-points:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/{api,cli,console,runtime,scenario}/**", "!$test"]
          deny:
            - {pkg: bide/internal/api, desc: only entry points import entry points}
            - {pkg: bide/internal/cli, desc: only entry points import entry points}
            - {pkg: bide/internal/console, desc: only entry points import entry points}
            - {pkg: bide/internal/runtime, desc: only entry points import entry points}
            - {pkg: bide/internal/scenario, desc: only entry points import entry points}
        below-the-service:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/{api,cli,console,runtime,scenario,service}/**", "!$test"]
          deny:
            - {pkg: bide/internal/service, desc: only entry points import the service}
        service:
          list-mode: lax
          files: ["**/internal/{service,ledger,history}/**", "!$test"]
          deny:
            - {pkg: bide/internal/store/, desc: "the service is given a store, and knows only the contract"}
            - {pkg: bide/internal/wake/, desc: "the service is given a waker, and knows only the contract"}
            - {pkg: bide/internal/task, desc: the service is given its executor}
            - {pkg: github.com/aws, desc: the service is the same on both runtimes}
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          allow: [net/url]
          deny:
            - {pkg: net, desc: the engine does no I/O}
            - {pkg: os, desc: the engine does no I/O}
            - {pkg: syscall, desc: the engine does no I/O}
            - {pkg: log, desc: the engine does no I/O}
            - {pkg: crypto/rand, desc: the engine is given its random source}
        engine-and-below:
          list-mode: lax
          files:
            - "**/internal/{engine,workflow,calendar,decimal,document,expression,hours,mask,pattern,payload,signature,suggest,value,words}/**"
            - "!$test"
          deny:
            - {pkg: bide/internal/store, desc: the engine and what it stands on are pure}
            - {pkg: bide/internal/wake, desc: the engine and what it stands on are pure}
            - {pkg: bide/internal/task, desc: the engine and what it stands on are pure}
            - {pkg: github.com/aws, desc: the engine and what it stands on are pure}
        below-the-engine:
          list-mode: lax
          files: ["**/internal/{workflow,calendar,decimal,document,expression,hours,mask,pattern,payload,signature,suggest,value,words}/**", "!$test"]
          deny:
            - {pkg: bide/internal/engine, desc: the engine stands on this package}
        below-workflow:
          list-mode: lax
          files: ["**/internal/{calendar,decimal,document,expression,hours,mask,pattern,payload,signature,suggest,value,words}/**", "!$test"]
          deny:
            - {pkg: bide/internal/workflow, desc: workflow stands on this package}
        lambdas:
          list-mode: lax
          files: ["**/functions/**", "**/internal/{runtime/aws,wake/aws,api}/**", "!$test"]
          deny:
            - {pkg: bide/internal/store/pebble, desc: no Lambda links Pebble}
            - {pkg: github.com/cockroachdb/pebble, desc: no Lambda links Pebble}
            - {pkg: bide/internal/cli, desc: no Lambda links the CLI}
        product:
          list-mode: lax
          files: ["**/internal/**", "**/functions/**", "**/cmd/bide/**", "!$test"]
          deny:
            - {pkg: bide/infra, desc: the emulator is for tests}

  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
