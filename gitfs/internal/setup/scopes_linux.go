package setup

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

// readSettings reads the scopes of git-config(1) in order. commonDir is empty outside a repository.
func readSettings(commonDir string) (git.Config, bool) {
	settings := scopes{}
	if !settings.addSystem() || !settings.addGlobal() || commonDir != "" && !settings.addLocal(commonDir) || !settings.addEnvironment() {
		return nil, false
	}
	for key := range settings {
		if section, _, _ := strings.Cut(key, "."); section == "include" || section == "includeif" || section == "extensions" || key == "core.worktree" {
			return nil, false
		}
	}
	return git.Config(settings), true
}

func (s scopes) addFile(name string) bool {
	content, ok := ReadOptional(name)
	return ok && filepath.IsAbs(name) && s.parse(string(content))
}

func (s scopes) addSystem() bool {
	if off, set := os.LookupEnv("GIT_CONFIG_NOSYSTEM"); set {
		return off == "1" || off == "true"
	}
	if name, set := os.LookupEnv("GIT_CONFIG_SYSTEM"); set {
		return s.addFile(name)
	}
	// The file's place is compiled into git. It is /etc when the prefix is /usr.
	return slices.Contains([]string{"/usr/bin/git", "/usr/lib/git-core/git", "/usr/libexec/git-core/git"}, git.RealPath()) && s.addFile("/etc/gitconfig")
}

func (s scopes) addGlobal() bool {
	if name, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		return s.addFile(name)
	}
	return os.Getenv("HOME") != "" && s.addFile(UserFile("config")) && s.addFile(os.Getenv("HOME")+"/.gitconfig")
}

// addLocal takes the repository's format from its own file alone, as git does.
func (s scopes) addLocal(commonDir string) bool {
	local := scopes{}
	ok := local.addFile(commonDir + "/config")
	maps.Copy(s, local)
	return ok && local["core.repositoryformatversion"] == "0" && local["core.bare"] == "false"
}

func (s scopes) addEnvironment() bool {
	count, err := strconv.ParseUint(cmp.Or(os.Getenv("GIT_CONFIG_COUNT"), "0"), 10, 16)
	for i := range int(count) {
		key, valid := git.CanonicalKey(os.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i)))
		value, set := os.LookupEnv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))
		if !valid || !set {
			return false
		}
		s[key] = value
	}
	return err == nil && cmp.Or(s["core.bare"], "false") == "false"
}
