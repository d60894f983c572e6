include infra/tools.mk infra/functions.mk infra/localstack/localstack.mk cmd/bide/dist.mk

AWS_TEST_PACKAGES = $(sort $(dir $(shell grep -rlE '^//go:build .*aws' --include='*.go' --exclude-dir=testdata $(addprefix ./,$(wildcard */)))))
# A module of its own, which ./... leaves out.
BROWSER_TESTS := internal/tests/browser

.DEFAULT_GOAL := build
.PHONY: build test test-slow test-race test-aws test-browser soak fuzz planted generate lint bench scale width kills cost stack

build: bootstraps ## bin/bide, and each Lambda's bootstrap as `sam build` compiles it
	go build -trimpath -o bin/bide ./cmd/bide

test: ## needs only Go
	go test ./...

test-slow: ## the largest limits, and 2,000 seeds of the fault simulation
	go test -tags slow -count=1 ./e2e
	go test -count=1 ./internal/tests/chaos -seeds 2000

test-race:
	go test -race -timeout 20m ./...

SEED ?= 1

# The end-to-end suite runs twice: as it is, and behind a REST API with faults.
# One package at a time, since each starts an emulated stack whose timers run on the real clock.
test-aws: $(MOTO) $(LAMBDA_EMULATOR)
	go test -tags aws -count=1 -p 1 -timeout 20m $(ARGS) $(AWS_TEST_PACKAGES)
	go test -tags aws -count=1 -timeout 20m $(ARGS) ./e2e -args -faults=$(SEED)

# Needs Chromium on PATH, or in BIDE_CHROMIUM. BIDE_SCREENSHOTS=FOLDER keeps a picture of every page.
test-browser: $(AXE) $(MOTO) $(LAMBDA_EMULATOR)
	go test -C $(BROWSER_TESTS) -count=1 -timeout 20m $(ARGS) ./...

generate: ## the console's Go code, from its .templ files
	go tool templ generate -path internal/entry/console

lint: $(GOLANGCI_LINT) $(MOTO) $(ASL_VALIDATOR)
	@unformatted=$$(gofmt -l $(wildcard */)); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted" >&2; exit 1; }
	go tool templ generate -check -path internal/entry/console
	go vet -tags aws ./...
	.tools/bin/golangci-lint run --build-tags aws ./...
	cd $(BROWSER_TESTS) && "$(TOOLS)/bin/golangci-lint" run ./...
	@# The files that the tag aws shuts out, and those with tags of their own.
	.tools/bin/golangci-lint run --build-tags slow,planted ./e2e ./internal/tests/chaos
	.tools/moto/bin/python infra/lint_template.py template.yaml
	.tools/moto/bin/python infra/lint_template.py infra/monitoring.yaml
	for machine in statemachines/*.asl.json; do \
		.tools/node_modules/.bin/asl-validator --json-path $$machine || exit; \
	done

bench:
	go run ./bench $(ARGS)

scale: ## very many runs; ARGS takes flags, and then the trials to make
	go run ./bench/scale $(ARGS)

width: ## every feature through every interface, at two sizes
	go run ./bench/width $(ARGS)

soak: ## 100,000 seeds of the fault simulation
	go test -count=1 -timeout 0 ./internal/tests/chaos -seeds 100000 $(ARGS)

FUZZTIME ?= 30s

fuzz: ## every fuzz target in turn
	grep -roE '^func Fuzz\w+' --include='*_test.go' internal | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) || exit; \
	done

planted: ## shows that the fault simulation catches bugs
	go test -tags planted -count=1 -timeout 0 -v -run Planted ./internal/tests/chaos

kills: ## 200 times kill -9 under load
	go test ./e2e -count=1 -v -run TestKillsLose -kills 200 $(ARGS)

cost: $(MOTO) $(LAMBDA_EMULATOR) ## dollars per million runs, from the calls made on the emulated stack
	@go run ./infra/cost

stack: $(MOTO) $(LAMBDA_EMULATOR) ## the emulated AWS stack, until Ctrl-C
	go run ./infra/emulator/cmd $(ARGS)
