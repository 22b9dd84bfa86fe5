package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

// The variables that are honoured here, or have no bearing on the location and
// the configuration. One that ends in an underscore is a prefix.
var knownVariables = []string{
	"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL",
	"GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_",
	"GIT_INDEX_FILE", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EXEC_PATH", "GIT_PREFIX",
	"GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_ASKPASS", "GIT_TERMINAL_PROMPT",
	"GIT_SSH", "GIT_SSH_", "GIT_SSL_", "GIT_LFS_", "GIT_OPTIONAL_LOCKS", "GIT_TRACE",
	"GIT_CODEX_PATCH_",
}

// readOrdinary answers for a worktree of the user's own with no repository extension, and
// for a folder that is in no repository. Here and in all that it calls, false means "ask git".
func readOrdinary(dir string) (git.Location, git.Config, bool) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || strings.Contains(dir, "\n") || slices.ContainsFunc(os.Environ(), isUnknownVariable) {
		return git.Location{}, nil, false
	}
	discovered, ok := discover(dir)
	if !ok {
		return git.Location{}, nil, false
	}
	config, ok := readScopes(discovered.CommonDir)
	if !ok {
		return git.Location{}, nil, false
	}
	if discovered.GitDir == "" {
		return discovered, config, true
	}
	location, ok := withParts(discovered, config)
	return location, config, ok
}

// isUnknownVariable reports whether "NAME=value" may tell git something that is not understood here.
func isUnknownVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	if !strings.HasPrefix(name, "GIT_") {
		return false
	}
	for _, known := range knownVariables {
		hasKnownPrefix := strings.HasSuffix(known, "_") && strings.HasPrefix(name, known)
		if name == known || hasKnownPrefix {
			return false
		}
	}
	return true
}

// withParts adds the index, the objects and the hooks to a location from discover.
func withParts(location git.Location, config git.Config) (git.Location, bool) {
	location.IndexFile = location.GitDir + "/index"
	location.ObjectDir = location.CommonDir + "/objects"
	location.HooksDir = location.CommonDir + "/hooks"
	if name, set := os.LookupEnv("GIT_INDEX_FILE"); set {
		indexFile, ok := fromTop(location.Top, name)
		if !ok {
			return git.Location{}, false
		}
		location.IndexFile = indexFile
	}
	if name, set := config.Get("core.hooksPath"); set {
		hooksDir, ok := fromTop(location.Top, name)
		if !ok {
			return git.Location{}, false
		}
		location.HooksDir = hooksDir
	}
	return location, !isLink(location.IndexFile) && !isLink(location.HooksDir)
}

// fromTop makes a name absolute that git reads from the top of the worktree. It declines
// one that git may expand, such as "~/hooks" or "%(prefix)/hooks", or that leads through a link.
func fromTop(top, name string) (absolute string, ok bool) {
	if name == "" || name == git.ImplicitValue {
		return "", false
	}
	if name != filepath.Clean(name) || strings.ContainsAny(name[:1], "~%:") {
		return "", false
	}
	absolute = name
	if !filepath.IsAbs(name) {
		absolute = filepath.Join(top, name)
	}
	return absolute, isDirect(filepath.Dir(absolute))
}

func isLink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
