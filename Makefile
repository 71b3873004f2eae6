# Each target installs what it lacks, or says what to install. See CONTRIBUTING.md.

# Every clone on this machine shares the linters.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/roombrowser-tools
GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
JS_TOOLS := $(TOOLS)/js-$(firstword $(shell cksum .ci/js/package-lock.json))
PEERS := $(TOOLS)/peers-$(firstword $(shell cksum .ci/peers/package-lock.json))
DENDRITE_VERSION := v0.13.8
DENDRITE := $(TOOLS)/dendrite-$(DENDRITE_VERSION)/dendrite

PLATFORMS := darwin-arm64 darwin-amd64 linux-amd64 linux-arm64 windows-amd64
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'
SHA256 := $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: build demo guide test test-go test-matrix lint lint-go lint-js js-tools bench compare dist clean

build:
	@.ci/need go
	$(BUILD) -o roombrowser .

demo: build
	@.ci/need chrome fonts
	./roombrowser demo

# The README's guide, played on the demo site with a home of its own.
guide: build
	@.ci/need chrome fonts
	@home="$$(mktemp -d)"; mkfifo "$$home/serving"; \
	./roombrowser demo --serve 127.0.0.1:7421 > "$$home/serving" & site=$$!; \
	trap 'kill $$site; ./roombrowser stop --home "$$home"; rm -rf "$$home"' EXIT; \
	read -r serving < "$$home/serving" && \
	./roombrowser play examples/remind-customer.yaml --home "$$home" --headless --gif --trust-site 127.0.0.1:7421 --out "$$home/out" && \
	cp "$$home/out/guide.gif" docs/guide.gif

test: test-go lint

# Others' code that only crunches pixels and bytes is many times slower under the race detector.
UNWATCHED := image/... compress/... regexp/... hash/... golang.org/x/image/... golang.org/x/crypto/... github.com/go-text/...
# The longest start first, and one package more than there are cores runs, since tests often wait for Chrome.
LONGEST := ./run ./internal/drive/play ./internal/engine ./internal/audience/live

# The linter vets the code.
test-go: $(JS_TOOLS)/installed
	@.ci/need go cc chrome fonts ffmpeg xvfb openbox
	CGO_ENABLED=1 go test -race $(UNWATCHED:%=-gcflags='%=-race=false') -vet=off -p $$(($$(getconf _NPROCESSORS_ONLN) + 1)) $(LONGEST) ./...

# Not a part of `make test`, since the homeserver's first build takes minutes.
test-matrix: $(DENDRITE)
	@.ci/need go chrome fonts
	DENDRITE="$(DENDRITE)" go test -count=1 -tags dendrite -run Matrix ./internal/audience/chat

lint: lint-go lint-js

# The code for Windows compiles nowhere else, so it is vetted on its own.
lint-go: $(GOLANGCI)
	"$(GOLANGCI)" run --allow-parallel-runners
	GOOS=windows go vet ./internal/browser/launch ./internal/engine/link

lint-js: $(JS_TOOLS)/installed
	@PATH="$(JS_TOOLS)/node_modules/.bin:$$PATH" .ci/lint-js

# The MCP App's test builds its host from packages in this folder.
js-tools: $(JS_TOOLS)/installed
	@echo "$(JS_TOOLS)"

# One package at a time, so that no benchmark disturbs another. BENCH narrows them.
BENCH ?= .
bench:
	@.ci/need go chrome fonts ffmpeg
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 30m ./...

# The README's table, measured anew. COMPARE takes flags, such as -runs 1 -rounds 3 -only playwright.
compare: build $(PEERS)/installed
	@.ci/need chrome fonts
	@PATH="$(CURDIR):$(PEERS)/node_modules/.bin:$$PATH" go run ./internal/testkit/compare $(COMPARE)

dist:
	@.ci/need go
	rm -rf dist
	@for platform in $(PLATFORMS); do \
		echo "dist/roombrowser-$$platform"; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/roombrowser-$$platform . || exit; \
	done
	mv dist/roombrowser-windows-amd64 dist/roombrowser-windows-amd64.exe
	cp package.json LICENSE dist/
	cd dist && $(SHA256) LICENSE package.json roombrowser-* > SHA256SUMS

clean:
	rm -rf roombrowser dist

$(GOLANGCI):
	@.ci/need go
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(DENDRITE):
	@.ci/need go
	CGO_ENABLED=0 GOBIN="$(@D)" go install github.com/matrix-org/dendrite/cmd/dendrite@$(DENDRITE_VERSION)

$(JS_TOOLS)/installed: MANIFEST := .ci/js
$(PEERS)/installed: MANIFEST := .ci/peers
$(JS_TOOLS)/installed $(PEERS)/installed:
	@.ci/need node
	mkdir -p "$(@D)"
	cp $(MANIFEST)/package.json $(MANIFEST)/package-lock.json "$(@D)"
	cd "$(@D)" && npm ci --ignore-scripts --no-audit --no-fund
	touch "$@"
