# Pinned tools for the emulated stack and the linters, installed under .tools/.
# Each stamp is named for its versions, so changing a version installs again.

TOOLS := $(CURDIR)/.tools

# The linter's shared cache names files of whichever checkout filled it. Once that is gone,
# the linter cannot see which of them are generated or excused, and reports them.
export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache

MOTO_VERSION := 5.1.22
CFN_LINT_VERSION := 1.47.1
LAMBDA_EMULATOR_VERSION := v0.0.0-20261030222936-bef5c4ba774d
GOLANGCI_LINT_VERSION := 2.12.2
ASL_VALIDATOR_VERSION := 4.0.0
AXE_VERSION := 4.14.1
HOLIDAYS_VERSION := 0.93

MOTO := .tools/installed/moto-$(MOTO_VERSION)-cfn-lint-$(CFN_LINT_VERSION)
LAMBDA_EMULATOR := .tools/installed/aws-lambda-rie-$(LAMBDA_EMULATOR_VERSION)
GOLANGCI_LINT := .tools/installed/golangci-lint-$(GOLANGCI_LINT_VERSION)
ASL_VALIDATOR := .tools/installed/asl-validator-$(ASL_VALIDATOR_VERSION)
AXE := .tools/installed/axe-core-$(AXE_VERSION)
HOLIDAYS := .tools/installed/holidays-$(HOLIDAYS_VERSION)

# $(call need,PROGRAM,HOW TO GET IT)
need = @command -v $(1) >/dev/null || { echo "$(notdir $@) is installed with $(1), which is not on PATH: $(2)" >&2; exit 1; }
need_micromamba = $(call need,micromamba,install it with your package manager or as the mamba project's manual describes)
# $(call conda,FOLDER,PACKAGES)
conda = rm -rf "$(TOOLS)/$(1)" && micromamba create --yes --quiet --prefix "$(TOOLS)/$(1)" --override-channels --channel conda-forge $(2)
stamp = @mkdir -p $(@D) && touch $@

# The last three packages are what moto needs to run state machines.
$(MOTO):
	$(need_micromamba)
	$(call conda,moto,python=3.14 moto=$(MOTO_VERSION) cfn-lint=$(CFN_LINT_VERSION) antlr4-python3-runtime=4.13.2 jsonpath-ng=1.8.0 docker-py=7.1.0)
	$(stamp)

$(LAMBDA_EMULATOR):
	GOBIN="$(TOOLS)/bin" go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(LAMBDA_EMULATOR_VERSION)
	$(stamp)

$(GOLANGCI_LINT):
	$(need_micromamba)
	$(call conda,golangci-lint,golangci-lint=$(GOLANGCI_LINT_VERSION))
	mkdir -p "$(TOOLS)/bin" && ln -sf ../golangci-lint/bin/golangci-lint "$(TOOLS)/bin/golangci-lint"
	$(stamp)

$(ASL_VALIDATOR):
	$(call need,npm,install Node.js)
	npm install --prefix "$(TOOLS)" --ignore-scripts --no-save --no-package-lock --no-audit --no-fund asl-validator@$(ASL_VALIDATOR_VERSION)
	$(stamp)

# In a folder of its own, since npm removes from a prefix what it was not asked for.
$(AXE):
	$(call need,npm,install Node.js)
	npm install --prefix "$(TOOLS)/axe" --ignore-scripts --no-save --no-package-lock --no-audit --no-fund axe-core@$(AXE_VERSION)
	$(stamp)

$(HOLIDAYS):
	$(need_micromamba)
	$(call conda,holidays,python=3.14 holidays=$(HOLIDAYS_VERSION))
	$(stamp)

include internal/core/calendar/holiday/holidays.mk
