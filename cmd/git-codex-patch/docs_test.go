package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

var (
	transcript = regexp.MustCompile("(?s)```console\n(.*?)```")
	commitID   = regexp.MustCompile(`\b[0-9a-f]{7}\b`)
)

// TestTranscripts runs each console block of the docs in a fresh copy of the demo project.
func TestTranscripts(t *testing.T) {
	gittest.Install(t)
	source := &gittest.Repo{TB: t, Dir: gittest.Source()}
	pages, err := fs.Glob(os.DirFS(source.Dir), "docs/*.md")
	gittest.Must(t, err)
	count := 0
	for _, page := range append(pages, "README.md") {
		for _, block := range transcript.FindAllStringSubmatch(source.Read(page), -1) {
			r := demoProject(t, source)
			for _, step := range transcriptSteps(block[1]) {
				got, _ := r.Command("sh", "-c", step.command).CombinedOutput() // some show a failure
				gittest.Equal(t, page+": "+step.command, withoutIDs(string(got)), withoutIDs(step.output))
				count++
			}
		}
	}
	gittest.Equal(t, "whether any transcript was found", count > 0, true)
}

func demoProject(t *testing.T, source *gittest.Repo) *gittest.Repo {
	r := gittest.Folder(t)
	gittest.Must(t, os.CopyFS(r.Dir, os.DirFS(source.Path("testdata/demo/project"))))
	r.Write(gittest.Files{"../change.patch": source.Read("testdata/demo/change.patch")})
	r.Git("init", "-q")
	r.CommitAll()
	return r
}

type transcriptStep struct{ command, output string }

// transcriptSteps splits a block. A command starts with "$ " and goes on in lines that start with "> ".
func transcriptSteps(block string) []transcriptStep {
	const continuation = "\x00" // stands in for a line break inside a command
	var steps []transcriptStep
	for _, text := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, output, _ := strings.Cut(strings.ReplaceAll(text, "\n> ", continuation), "\n")
		steps = append(steps, transcriptStep{command: strings.ReplaceAll(command, continuation, "\n"), output: output})
	}
	return steps
}

// withoutIDs lets the docs show any commit id.
func withoutIDs(output string) string {
	return commitID.ReplaceAllString(strings.TrimRight(output, "\n"), "ID")
}

func TestEveryFlagIsDocumentedAndCompleted(t *testing.T) {
	source := &gittest.Repo{TB: t, Dir: gittest.Source()}
	const share = "cmd/git-codex-patch/share/"
	flagPrefixes := map[string]string{
		"docs/commands.md":             "--",
		share + "git-codex-patch.1":    "--",
		share + "git-codex-patch":      "--",
		share + "_git-codex-patch":     "--",
		share + "git-codex-patch.fish": "-l ",
	}
	for file, prefix := range flagPrefixes {
		text := strings.ReplaceAll(source.Read(file), `\-`, "-") // as the manual page spells a dash
		for _, command := range (&program{}).commands() {
			for _, flag := range command.Flags {
				// The whole name must be there: --stat is not documented by --status.
				if !regexp.MustCompile(prefix + longName(flag) + `[^a-z-]`).MatchString(text) {
					t.Errorf("%s lacks --%s", file, longName(flag))
				}
			}
		}
	}
}

func TestInstallAndUninstall(t *testing.T) {
	prefix := gittest.Folder(t)
	runMake := func(args ...string) { prefix.Run(gittest.UserCommand(gittest.Source(), "make", args...)) }

	runMake("install", "BIN="+t.TempDir(), "PREFIX="+prefix.Dir, "VERSION=1.2.3")
	gittest.Equal(t, "the version", prefix.Shell("bin/git-codex-patch --version"), "git-codex-patch version 1.2.3\n")
	gittest.Equal(t, "the files", prefix.Shell("find . ! -type d | sort"), `./bin/apply_patch
./bin/git-codex-patch
./share/bash-completion/completions/git-codex-patch
./share/fish/vendor_completions.d/git-codex-patch.fish
./share/man/man1/git-codex-patch.1
./share/zsh/site-functions/_git-codex-patch
`)

	runMake("uninstall", "PREFIX="+prefix.Dir)
	gittest.Equal(t, "the files left", prefix.Shell("find . ! -type d"), "")
}
