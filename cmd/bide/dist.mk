VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= $(foreach os,linux darwin windows,$(os)_amd64 $(os)_arm64)

.PHONY: dist

# Git writes both kinds of archive, and adds the docs and examples as they are committed.
dist: ## dist/: an archive for each of PLATFORMS, and their checksums
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=bide_$(VERSION)_$$platform; \
		case $$platform in windows_*) program=bide.exe format=zip ;; *) program=bide format=tar.gz ;; esac; \
		CGO_ENABLED=0 GOOS=$${platform%_*} GOARCH=$${platform#*_} \
			go build -trimpath -ldflags '-s -w -X bide/internal/entry/cli.release=$(VERSION)' -o dist/$$program ./cmd/bide; \
		git -c tar.umask=022 archive --prefix=$$name/ --add-file=dist/$$program -o dist/$$name.$$format \
			HEAD docs examples ':(exclude)*.go' $(wildcard README.md CHANGELOG.md LICENSE*); \
		rm dist/$$program; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) bide_* > SHA256SUMS
