PREFIX  ?= /usr/local
BIN     ?= bin
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
PLATFORMS     := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
CMD           := ./cmd/git-codex-patch
GO_BUILD      := CGO_ENABLED=0 go build $(BUILD_FLAGS) -trimpath -tags urfave_cli_no_docs -ldflags '-s -w -X main.version=$(VERSION)'
FUZZTIME      ?= 10m
FUZZ_FLAGS    := -fuzztime $(FUZZTIME) -fuzzminimizetime 1s

.PHONY: build test cover race lint cross demo install install-share uninstall dist bench stress model fuzz differential agents live replay clean

build:
	$(GO_BUILD) -o "$(BIN)/git-codex-patch" $(CMD)
	ln -sf git-codex-patch "$(BIN)/apply_patch"

# Some tests build the program themselves, which the test cache cannot see.
test:
	go test -count 1 ./...

# The product is the program and the packages of this module that it imports.
PRODUCT = $(shell go list -deps -f '{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}' $(CMD) | paste -sd , -)

# Statement coverage of the whole suite. The tests, and each run of the program that they
# build, leave their counters in one folder. It is open to all, since some run as other users.
cover:
	@set -e; counters=$$(mktemp -d); trap 'rm -rf "$$counters"' EXIT; chmod 1777 "$$counters"; \
	PROGRAM_COVERDIR="$$counters" go test -count 1 -coverpkg $(PRODUCT) ./... -args -test.gocoverdir="$$counters" \
		>"$$counters/log" || { cat "$$counters/log"; exit 1; }; \
	go tool covdata textfmt -i "$$counters" -o cover.out; \
	go tool covdata percent -i "$$counters"
	@go tool cover -func cover.out | awk 'END { print "total:", $$NF, "of statements" }'
	@echo "to see the lines: go tool cover -html cover.out"

race:
	go test -race ./patch/... ./gitfs/... ./hooks/...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go vet ./...
	go run $(GOLANGCI_LINT) run

cross:
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(GO_BUILD) -o /dev/null $(CMD) || exit 1; \
	done

demo: build
	@PATH="$(abspath $(BIN)):$$PATH" sh testdata/demo/run.sh

install: build install-share
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 "$(BIN)/git-codex-patch" "$(DESTDIR)$(PREFIX)/bin/"
	ln -sf git-codex-patch "$(DESTDIR)$(PREFIX)/bin/apply_patch"

SHARE := $(DESTDIR)$(PREFIX)/share
SHARED_FILES := man/man1/git-codex-patch.1 bash-completion/completions/git-codex-patch \
	zsh/site-functions/_git-codex-patch fish/vendor_completions.d/git-codex-patch.fish

install-share:
	for file in $(SHARED_FILES); do \
		install -d "$(SHARE)/$${file%/*}" && install -m 644 "$(CMD)/share/$${file##*/}" "$(SHARE)/$$file" || exit 1; \
	done

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/git-codex-patch" "$(DESTDIR)$(PREFIX)/bin/apply_patch"
	for file in $(SHARED_FILES); do rm -f "$(SHARE)/$$file"; done

# Each archive is laid out like a PREFIX. Windows gets a copy for a link, and a zip.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=git-codex-patch-$(VERSION)-$$os-$$arch; \
		$(MAKE) -s install-share DESTDIR= PREFIX=dist/$$name; \
		cp -R README.md CHANGELOG.md docs dist/$$name/; \
		GOOS=$$os GOARCH=$$arch $(GO_BUILD) -o dist/$$name/bin/ $(CMD); \
		if [ $$os = windows ]; then \
			cp dist/$$name/bin/git-codex-patch.exe dist/$$name/bin/apply_patch.exe; \
			(cd dist && zip -qr $$name.zip $$name); \
		else \
			ln -s git-codex-patch dist/$$name/bin/apply_patch; \
			tar -C dist -czf dist/$$name.tar.gz $$name; \
		fi; \
		rm -r dist/$$name; \
	done

# CODEX is Codex's executable under the name apply_patch; LINUX is a repository
# of the Linux source; ONLY picks benchmarks by pattern; SCALE multiplies the
# sizes and leaves out the peers, except those of status, show and commit. HUNKS is the number of separate hunks.
bench:
	CODEX="$(CODEX)" LINUX="$(LINUX)" SCALE="$(SCALE)" go test $(CMD)/internal/bench -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 0

stress:
	KILLS=1000 RACES=10 go test $(CMD)/internal/stress -v -count 1 -timeout 0
	ROUNDS=2000 go test ./patch ./gitfs/... -run Property -count 1 -timeout 0
	$(MAKE) model

# Seeded histories against a model, and real source text against its twin. ROUNDS histories start at
# SEED. PRETTIER is the program, if it is not on PATH; SCRIPTS is a folder of JavaScript or TypeScript.
model:
	ROUNDS=$(or $(ROUNDS),2000) go test ./gitfs/internal/model -run 'TestHistories|TestGoSource' -count 1 -timeout 0 -v
	ROUNDS=$(or $(ROUNDS),100) go test ./gitfs/internal/model -run TestScriptSource -count 1 -timeout 0 -v

fuzz:
	go test ./patch -run '^$$' -fuzz FuzzApply $(FUZZ_FLAGS)
	go test ./hooks/internal/shell -run '^$$' -fuzz FuzzScript $(FUZZ_FLAGS)
	go test ./gitfs/internal/index -run '^$$' -fuzz FuzzSplice $(FUZZ_FLAGS)
	go test ./gitfs/internal/record -run '^$$' -fuzz FuzzRecord $(FUZZ_FLAGS)
	go test ./gitfs/internal/record -run '^$$' -fuzz FuzzDifference $(FUZZ_FLAGS)

differential:
	@test -n "$(CODEX)" || { echo "usage: make differential CODEX=/path/to/apply_patch"; exit 2; }
	CODEX="$(abspath $(CODEX))" go test $(CMD)/internal/differential -v -count 1 -timeout 0

# AGENTS is a folder in which "npm install @openai/agents-core" has been run. It needs Node.js 26.
agents:
	@test -n "$(AGENTS)" || { echo "usage: make agents AGENTS=/path/to/folder"; exit 2; }
	AGENTS="$(abspath $(AGENTS))" go test $(CMD)/internal/differential -run AgentsSDK -v -count 1

# The real Codex as a whole agent, in a network of its own. UPDATE=1 records its events for make test to replay.
live:
	@test -n "$(CODEX)" || { echo "usage: make live CODEX=/path/to/codex"; exit 2; }
	go mod download
	LIVE_CODEX="$(abspath $(CODEX))" go test -exec "$(abspath testdata/bin/offline)" $(CMD) $(CMD)/internal/differential \
		-run '$(or $(ONLY),InsideCodex)' -v -count 1 -timeout 0

replay:
	@test -n "$(REPO)" || { echo "usage: make replay REPO=/path/to/repository"; exit 2; }
	REPLAY="$(abspath $(REPO))" go test ./gitfs -run TestReplayHistory -v -count 1 -timeout 0

clean:
	rm -rf bin dist cover.out
