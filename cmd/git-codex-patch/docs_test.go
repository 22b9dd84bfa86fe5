package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

var (
	transcript = regexp.MustCompile("(?s)```console\n(.*?)```")
	commitID   = regexp.MustCompile(`\b[0-9a-f]{7}\b`)
)

// TestTranscripts runs each console block of the docs in a fresh copy of the demo
// project. A command starts with "$ " and goes on in lines that start with "> ".
func TestTranscripts(t *testing.T) {
	gittest.Install(t)
	source := &gittest.Repo{TB: t, Dir: gittest.Source()}
	pages, _ := filepath.Glob(source.Path("docs/*.md"))
	count := 0
	for _, page := range append(pages, source.Path("README.md")) {
		for _, block := range transcript.FindAllStringSubmatch(source.Read(page[len(source.Dir):]), -1) {
			r := gittest.Folder(t)
			gittest.Must(t, os.CopyFS(r.Dir, os.DirFS(source.Path("testdata/demo/project"))))
			r.Write(gittest.Files{"../change.patch": source.Read("testdata/demo/change.patch")})
			r.Git("init", "-q")
			r.CommitAll()
			for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				command, want, _ := strings.Cut(strings.ReplaceAll(step, "\n> ", "\x00"), "\n")
				got, _ := r.Command("sh", "-c", strings.ReplaceAll(command, "\x00", "\n")).CombinedOutput() // some show a failure
				tidy := func(output string) string { return commitID.ReplaceAllString(strings.TrimRight(output, "\n"), "ID") }
				gittest.Equal(t, filepath.Base(page)+": "+command, tidy(string(got)), tidy(want))
				count++
			}
		}
	}
	gittest.Equal(t, "whether any transcript was found", count > 0, true)
}

func TestEveryFlagIsDocumentedAndCompleted(t *testing.T) {
	source := &gittest.Repo{TB: t, Dir: gittest.Source()}
	const share = "cmd/git-codex-patch/share/"
	for file, prefix := range map[string]string{
		"docs/commands.md": "--", share + "git-codex-patch.1": "--", share + "git-codex-patch": "--", share + "_git-codex-patch": "--", share + "git-codex-patch.fish": "-l ",
	} {
		text := strings.ReplaceAll(source.Read(file), `\-`, "-")
		for _, command := range (&program{}).commands() {
			for _, flag := range command.Flags {
				// The whole name must be there: --stat is not documented by --status.
				if !regexp.MustCompile(prefix + flag.Names()[0] + `[^a-z-]`).MatchString(text) {
					t.Errorf("%s lacks --%s", file, flag.Names()[0])
				}
			}
		}
	}
}

func TestInstallAndUninstall(t *testing.T) {
	prefix := gittest.Folder(t)
	prefix.Run(gittest.UserCommand(gittest.Source(), "make", "install", "BIN="+t.TempDir(), "PREFIX="+prefix.Dir, "VERSION=1.2.3"))
	gittest.Equal(t, "the version", prefix.Shell("bin/git-codex-patch --version"), "git-codex-patch version 1.2.3\n")
	gittest.Equal(t, "the files", prefix.Shell("find . ! -type d | sort"), `./bin/apply_patch
./bin/git-codex-patch
./share/bash-completion/completions/git-codex-patch
./share/fish/vendor_completions.d/git-codex-patch.fish
./share/man/man1/git-codex-patch.1
./share/zsh/site-functions/_git-codex-patch
`)
	prefix.Run(gittest.UserCommand(gittest.Source(), "make", "uninstall", "PREFIX="+prefix.Dir))
	gittest.Equal(t, "the files left", prefix.Shell("find . ! -type d"), "")
}
