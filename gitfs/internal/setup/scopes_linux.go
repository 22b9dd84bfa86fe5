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

// The place of the system's file is compiled into git. It is /etc when the prefix is /usr, as for these.
var gitsUnderUsr = []string{"/usr/bin/git", "/usr/lib/git-core/git", "/usr/libexec/git-core/git"}

// readScopes reads the scopes of git-config(1) in order, so that each overrides
// those before it. commonDir is empty outside a repository.
func readScopes(commonDir string) (git.Config, bool) {
	config := git.Config{}
	if !addSystem(config) || !addGlobal(config) {
		return nil, false
	}
	if commonDir != "" && !addLocal(config, commonDir) {
		return nil, false
	}
	if !addEnvironment(config) || !isOrdinary(config) {
		return nil, false
	}
	return config, true
}

// isOrdinary is false if config brings in other files, or changes the repository's layout or format.
func isOrdinary(config git.Config) bool {
	for key := range config {
		section, _, _ := strings.Cut(key, ".")
		switch section {
		case "include", "includeif", "extensions":
			return false
		}
	}
	_, movesWorktree := config.Get("core.worktree")
	mayBeBare := cmp.Or(config.String("core.bare"), "false") != "false"
	return !movesWorktree && !mayBeBare
}

func addSystem(config git.Config) bool {
	if noSystem, set := os.LookupEnv("GIT_CONFIG_NOSYSTEM"); set {
		return noSystem == "1" || noSystem == "true"
	}
	if name, set := os.LookupEnv("GIT_CONFIG_SYSTEM"); set {
		return addFile(config, name)
	}
	return slices.Contains(gitsUnderUsr, git.RealPath()) && addFile(config, "/etc/gitconfig")
}

func addGlobal(config git.Config) bool {
	if name, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		return addFile(config, name)
	}
	homeDir := os.Getenv("HOME")
	if homeDir == "" {
		return false
	}
	return addFile(config, UserFile("config")) && addFile(config, homeDir+"/.gitconfig")
}

// addLocal takes the repository's format from its own file alone, as git does.
func addLocal(config git.Config, commonDir string) bool {
	local := git.Config{}
	if !addFile(local, commonDir+"/config") {
		return false
	}
	maps.Copy(config, local)
	return local.String("core.repositoryFormatVersion") == "0" && local.String("core.bare") == "false"
}

// addEnvironment adds the pairs GIT_CONFIG_KEY_n and GIT_CONFIG_VALUE_n.
func addEnvironment(config git.Config) bool {
	count, err := strconv.ParseUint(cmp.Or(os.Getenv("GIT_CONFIG_COUNT"), "0"), 10, 16)
	if err != nil {
		return false
	}
	for i := range int(count) {
		key, valid := git.CanonicalKey(os.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i)))
		value, set := os.LookupEnv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))
		if !valid || !set {
			return false
		}
		config[key] = value
	}
	return true
}

func addFile(config git.Config, name string) bool {
	content, ok := ReadOptional(name)
	return ok && filepath.IsAbs(name) && addSettings(config, string(content))
}
