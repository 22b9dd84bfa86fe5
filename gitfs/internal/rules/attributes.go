package rules

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/setup"
	"git-codex-patch/patch/parallel"
)

// attributes looks up those of a fixed list of paths, with at most one run of git.
type attributes struct {
	git     git.Client // in the worktree whose files count
	gitDir  string
	paths   []string
	sources func() attributeSources
	byPath  parallel.Lazy[map[string]git.Attributes]
}

// attributeSources is what the attributes files say, uninterpreted.
type attributeSources struct {
	text []byte
	// incomplete is set if there may be a file that is not in text.
	incomplete bool
	// someOnlyStaged is set if the index has a file that the worktree lacks.
	someOnlyStaged bool
}

// attributesIn answers for paths, by the worktree that client works in. staged must cover their attributes files.
func (r *Rules) attributesIn(client git.Client, paths []string, staged git.Entries) *attributes {
	return &attributes{
		git:     client,
		gitDir:  r.Location.GitDir,
		paths:   paths,
		sources: sync.OnceValue(func() attributeSources { return r.readSources(client.Dir, paths, staged) }),
	}
}

// mayMention reports whether any attributes file may have one of words in it. If none
// names an attribute it cannot be set, and git need not be asked.
func (a *attributes) mayMention(words ...string) bool {
	sources := a.sources()
	isThere := func(word string) bool { return bytes.Contains(sources.text, []byte(word)) }
	return sources.incomplete || slices.ContainsFunc(words, isThere)
}

func (a *attributes) of(ctx context.Context, path string) (git.Attributes, error) {
	byPath, err := a.byPath.Get(func() (map[string]git.Attributes, error) {
		client := a.git
		if !a.sources().someOnlyStaged {
			// Git would read the whole index only to look for attributes files, so it is shown one that does not exist.
			client = client.With("GIT_INDEX_FILE=" + filepath.Join(a.gitDir, "codex-patch-no-index"))
		}
		return client.CheckAttributes(ctx, a.paths)
	})
	return byPath[path], err
}

func (r *Rules) readSources(top string, paths []string, staged git.Entries) (sources attributeSources) {
	names, surelyAll := r.outerAttributesFiles()
	for _, name := range AttributesFile.Governing(paths) {
		onDisk := filepath.Join(top, name)
		if info, err := os.Lstat(onDisk); err == nil && info.Mode().IsRegular() {
			names = append(names, onDisk)
		} else if staged[name] != nil {
			sources.someOnlyStaged = true
		}
	}
	sources.incomplete = !surelyAll || sources.someOnlyStaged
	for _, name := range names {
		content, ok := setup.ReadOptional(name)
		sources.text = append(sources.text, content...)
		sources.incomplete = sources.incomplete || !ok
	}
	return sources
}

// outerAttributesFiles lists the attributes files outside the worktree.
func (r *Rules) outerAttributesFiles() (names []string, surelyAll bool) {
	global := r.globalAttributesFile()
	program := git.RealPath()
	names = []string{
		filepath.Join(r.Location.CommonDir, "info", "attributes"),
		global,
		"/etc/gitattributes",
		// The system's file lies under git's prefix, and git is in bin or in libexec/git-core.
		filepath.Join(program, "../../etc/gitattributes"),
		filepath.Join(program, "../../../etc/gitattributes"),
	}
	comeFromTree := r.Config.String("attr.tree") != "" || os.Getenv("GIT_ATTR_SOURCE") != ""
	return names, runtime.GOOS == "linux" && filepath.IsAbs(global) && !comeFromTree
}

func (r *Rules) globalAttributesFile() string {
	configured := r.Config.String("core.attributesFile")
	if configured == "" {
		return setup.UserFile("attributes")
	}
	if inHome, ok := strings.CutPrefix(configured, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), inHome)
	}
	return configured
}
