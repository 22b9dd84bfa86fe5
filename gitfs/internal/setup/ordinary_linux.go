package setup

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/folders"
)

// The variables that are honoured here, or have no bearing on the location and
// the configuration. One that ends in an underscore is a prefix.
var knownVariables = []string{
	"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_",
	"GIT_INDEX_FILE", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EXEC_PATH", "GIT_PREFIX", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER",
	"GIT_ASKPASS", "GIT_TERMINAL_PROMPT", "GIT_SSH", "GIT_SSH_", "GIT_SSL_", "GIT_LFS_", "GIT_OPTIONAL_LOCKS", "GIT_TRACE",
	"GIT_CODEX_PATCH_",
}

func isUnknownVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return strings.HasPrefix(name, "GIT_") && !slices.ContainsFunc(knownVariables, func(known string) bool {
		return name == known || strings.HasSuffix(known, "_") && strings.HasPrefix(name, known)
	})
}

// readOrdinary answers for a worktree of the user's own with no repository
// extension, and for a folder that is in no repository.
func readOrdinary(dir string) (l git.Location, settings git.Config, ok bool) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || strings.Contains(dir, "\n") || slices.ContainsFunc(os.Environ(), isUnknownVariable) {
		return l, nil, false
	}
	if l, ok = discover(dir); !ok {
		return l, nil, false
	}
	if settings, ok = readSettings(l.CommonDir); !ok || l.GitDir == "" {
		return l, settings, ok
	}
	l.IndexFile, l.ObjectDir, l.HooksDir = l.GitDir+"/index", l.CommonDir+"/objects", l.CommonDir+"/hooks"
	indexFile, movesIndex := os.LookupEnv("GIT_INDEX_FILE")
	hooksDir, movesHooks := settings["core.hookspath"]
	ok = (!movesIndex || relocate(&l.IndexFile, l.Top, indexFile)) && (!movesHooks || relocate(&l.HooksDir, l.Top, hooksDir))
	return l, settings, ok && !isLink(l.IndexFile) && !isLink(l.HooksDir)
}

// relocate sets path to a name that git reads from the top of the worktree, unless it may expand it or follow a link.
func relocate(path *string, top, name string) bool {
	if name == "" || name == git.ImplicitValue || name != filepath.Clean(name) || strings.ContainsAny(name[:1], "~%:") {
		return false
	}
	if *path = name; !filepath.IsAbs(name) {
		*path = filepath.Join(top, name)
	}
	return isDirect(filepath.Dir(*path))
}

// discover walks up from start as git does.
func discover(start string) (git.Location, bool) {
	for dir := start; ; dir = filepath.Dir(dir) {
		switch dotGit, err := os.Lstat(filepath.Join(dir, ".git")); {
		case err == nil && isOwn(dotGit) && isOwnTop(dir, start):
			return locateIn(dir, dotGit)
		// A HEAD may make the folder a git directory itself.
		case !os.IsNotExist(err) || !isMissing(filepath.Join(dir, "HEAD")):
			return git.Location{}, false
		case dir == "/":
			return git.Location{Top: start}, true
		}
	}
}

// isOwnTop is false where git would ask safe.directory, or would stop at a mount point on its way up from start.
func isOwnTop(top, start string) bool {
	upper, upperErr := os.Stat(top)
	lower, lowerErr := os.Stat(start)
	return upperErr == nil && lowerErr == nil && isOwn(upper) && upper.Sys().(*syscall.Stat_t).Dev == lower.Sys().(*syscall.Stat_t).Dev
}

// locateIn accepts a .git folder, and the .git file of a linked worktree.
func locateIn(top string, dotGit fs.FileInfo) (git.Location, bool) {
	l := git.Location{Top: top, GitDir: filepath.Join(top, ".git")}
	if dotGit.Mode().IsRegular() {
		var linked bool
		l.GitDir, linked = strings.CutPrefix(onlyLine(l.GitDir), "gitdir: ")
		info, err := os.Stat(l.GitDir)
		if !linked || err != nil || !isOwn(info) || !isDirect(l.GitDir) || onlyLine(l.GitDir+"/commondir") != "../.." {
			return l, false
		}
		l.CommonDir = filepath.Join(l.GitDir, "../..")
	} else if !dotGit.IsDir() || !isMissing(l.GitDir+"/commondir") {
		return l, false
	}
	l.CommonDir = cmp.Or(l.CommonDir, l.GitDir)
	head := onlyLine(l.GitDir + "/HEAD")
	validHead := strings.HasPrefix(head, "ref: refs/") || len(head) == 40 && git.IsObjectID(head)
	return l, validHead && folders.Exists(os.Lstat, l.CommonDir+"/objects") && folders.Exists(os.Lstat, l.CommonDir+"/refs")
}

// onlyLine returns the content of a file of one line, and "" for any other.
func onlyLine(name string) string {
	content, _ := os.ReadFile(name)
	if line, _ := strings.CutSuffix(string(content), "\n"); !strings.ContainsAny(line, "\r\n") {
		return line
	}
	return ""
}

func isOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

// isDirect reports whether name is absolute and exists with no link on the way.
func isDirect(name string) bool {
	resolved, err := filepath.EvalSymlinks(name)
	return err == nil && resolved == name && filepath.IsAbs(name)
}

func isMissing(name string) bool {
	_, err := os.Lstat(name)
	return os.IsNotExist(err)
}

func isLink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
