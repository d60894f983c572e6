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

    # Imports point one way: entry → service → ledger → apitypes → seam → core → base.
    # A lax rule allows all that it does not deny, and the longest matching prefix decides.
    depguard:
      rules:
        below-the-entry-points:
          list-mode: lax
          files: ["**/internal/{service,ledger,apitypes,seam,core,base}/**", "!$test"]
          deny:
            - {pkg: bide/internal/entry, desc: only entry points import entry points}
        below-the-service:
          list-mode: lax
          files: ["**/internal/{ledger,apitypes,seam,core,base}/**", "!$test"]
          deny:
            - {pkg: bide/internal/service, desc: only entry points import the service}
        service:
          list-mode: lax
          files: ["**/internal/{service,ledger}/**", "!$test"]
          deny:
            - {pkg: bide/internal/seam/store/, desc: "the service is given a store, and knows only the contract"}
            - {pkg: bide/internal/seam/wake/, desc: "the service is given a waker, and knows only the contract"}
            - {pkg: bide/internal/seam/task, desc: the service is given its executor}
            - {pkg: github.com/aws, desc: the service is the same on both runtimes}
        # Within the service each package may import only those of the rules before its own.
        service-1:
          list-mode: lax
          files: ["**/internal/service/{ids,caller,listeners,room,history}/**", "!$test"]
          deny:
            - {pkg: bide/internal/service, desc: it stands beside or above this package}
        service-2:
          list-mode: lax
          files: ["**/internal/service/txn/**", "!$test"]
          allow:
            - bide/internal/service/ids
            - bide/internal/service/caller
            - bide/internal/service/listeners
            - bide/internal/service/room
            - bide/internal/service/history
          deny:
            - {pkg: bide/internal/service, desc: it stands beside or above this package}
        service-3:
          list-mode: lax
          files: ["**/internal/service/{catalog,runstate}/**", "!$test"]
          allow:
            - bide/internal/service/ids
            - bide/internal/service/caller
            - bide/internal/service/listeners
            - bide/internal/service/room
            - bide/internal/service/history
            - bide/internal/service/txn
          deny:
            - {pkg: bide/internal/service, desc: it stands beside or above this package}
        service-4:
          list-mode: lax
          files: ["**/internal/service/{admission,subject,notify,search,archive,sweep}/**", "!$test"]
          allow:
            - bide/internal/service/ids
            - bide/internal/service/caller
            - bide/internal/service/listeners
            - bide/internal/service/room
            - bide/internal/service/history
            - bide/internal/service/txn
            - bide/internal/service/catalog
            - bide/internal/service/runstate
          deny:
            - {pkg: bide/internal/service, desc: it stands beside or above this package}
        service-5:
          list-mode: lax
          files: ["**/internal/service/{trigger,repeat}/**", "!$test"]
          allow:
            - bide/internal/service/ids
            - bide/internal/service/caller
            - bide/internal/service/listeners
            - bide/internal/service/room
            - bide/internal/service/history
            - bide/internal/service/txn
            - bide/internal/service/catalog
            - bide/internal/service/runstate
            - bide/internal/service/admission
            - bide/internal/service/subject
            - bide/internal/service/notify
            - bide/internal/service/search
            - bide/internal/service/archive
            - bide/internal/service/sweep
          deny:
            - {pkg: bide/internal/service, desc: it stands beside or above this package}
        service-6:
          list-mode: lax
          files: ["**/internal/service/{worker,query,bulk,access}/**", "!$test"]
          allow:
            - bide/internal/service/ids
            - bide/internal/service/caller
            - bide/internal/service/listeners
            - bide/internal/service/room
            - bide/internal/service/history
            - bide/internal/service/txn
            - bide/internal/service/catalog
            - bide/internal/service/runstate
            - bide/internal/service/admission
            - bide/internal/service/subject
            - bide/internal/service/notify
            - bide/internal/service/search
            - bide/internal/service/archive
            - bide/internal/service/sweep
            - bide/internal/service/trigger
            - bide/internal/service/repeat
            - bide/internal/service/worker/trial
          deny:
            - {pkg: bide/internal/service, desc: it stands beside or above this package}
        # control stands above all of those. A new package must be given its place before it can import any.
        service-unplaced:
          list-mode: lax
          files:
            - "**/internal/service/*/**"
            - "!**/internal/service/{ids,caller,listeners,room,history,txn,catalog,runstate}/**"
            - "!**/internal/service/{admission,subject,notify,search,archive,sweep,trigger,repeat}/**"
            - "!**/internal/service/{worker,query,bulk,access,control}/**"
            - "!$test"
          deny:
            - {pkg: bide/internal/service, desc: name this package in one of the service's rules}
        below-the-ledger:
          list-mode: lax
          files: ["**/internal/{apitypes,seam,core,base}/**", "!$test"]
          deny:
            - {pkg: bide/internal/ledger, desc: only the service knows the stored items}
        below-the-api-types:
          list-mode: lax
          files: ["**/internal/{seam,core,base}/**", "!$test"]
          deny:
            - {pkg: bide/internal/apitypes, desc: the API's types stand above this package}
        without-the-stored-format:
          list-mode: lax
          files: ["**/internal/entry/{api,cli,console}/**", "!$test"]
          deny:
            - {pkg: bide/internal/ledger, desc: "the API, the CLI and the console exchange apitypes"}
            - {pkg: bide/internal/service/txn, desc: only the service commits}
        engine:
          list-mode: lax
          files: ["**/internal/core/engine/**", "!$test"]
          allow: [net/url]
          deny:
            - {pkg: net, desc: the engine does no I/O}
            - {pkg: os, desc: the engine does no I/O}
            - {pkg: syscall, desc: the engine does no I/O}
            - {pkg: log, desc: the engine does no I/O}
            - {pkg: crypto/rand, desc: the engine is given its random source}
        below-the-seams:
          list-mode: lax
          files: ["**/internal/{core,base}/**", "!$test"]
          deny:
            - {pkg: bide/internal/seam, desc: the core and what it stands on are pure}
            - {pkg: github.com/aws, desc: the core and what it stands on are pure}
        below-the-engine:
          list-mode: lax
          files: ["**/internal/core/{workflow,calendar}/**", "!$test"]
          deny:
            - {pkg: bide/internal/core/engine, desc: the engine stands on this package}
        below-workflow:
          list-mode: lax
          files: ["**/internal/core/calendar/**", "!$test"]
          deny:
            - {pkg: bide/internal/core/workflow, desc: workflow stands on this package}
        below-the-core:
          list-mode: lax
          files: ["**/internal/base/**", "!$test"]
          deny:
            - {pkg: bide/internal/core, desc: the core stands on this package}
        lambdas:
          list-mode: lax
          files: ["**/functions/**", "**/internal/{entry/runtime/aws,seam/wake/aws,entry/api}/**", "!$test"]
          deny:
            - {pkg: bide/internal/seam/store/pebble, desc: no Lambda links Pebble}
            - {pkg: github.com/cockroachdb/pebble, desc: no Lambda links Pebble}
            - {pkg: bide/internal/entry/cli, desc: no Lambda links the CLI}
        product:
          list-mode: lax
          files: ["**/internal/**", "**/functions/**", "**/cmd/bide/**", "!$test"]
          deny:
            - {pkg: bide/infra, desc: the emulator is for tests}
        without-the-tests:
          list-mode: lax
          files: ["**/internal/**", "**/functions/**", "**/cmd/bide/**", "!**/internal/tests/**", "!$test"]
          deny:
            - {pkg: bide/internal/tests, desc: it is for tests}

  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
