package gitfs

import (
	"context"
	"strconv"
	"strings"

	"git-codex-patch/gitfs/internal/gitcmd"
)

// Config is git's configuration as git itself resolves it: with includes, -c and the environment.
type Config struct {
	values map[string]string
}

func readConfig(ctx context.Context, git gitcmd.Git) (Config, error) {
	listing, err := git.Run(ctx, "config", "-z", "--list")
	config := Config{map[string]string{}}
	for _, item := range gitcmd.Fields(listing) {
		key, value, hasValue := strings.Cut(item, "\n")
		if !hasValue {
			value = "true"
		}
		config.values[key] = value
	}
	return config, err
}

// String returns the last value of key, or "". Only a subsection's case matters.
func (c Config) String(key string) string {
	value, _ := c.lookup(key)
	return value
}

func (c Config) lookup(key string) (string, bool) {
	first, last := strings.Index(key, ".")+1, strings.LastIndex(key, ".")+1
	value, ok := c.values[strings.ToLower(key[:first])+key[first:last]+strings.ToLower(key[last:])]
	return value, ok
}

// Bool reads key as git does. It returns fallback if the key is unset, and with
// valid false if the value is no boolean.
func (c Config) Bool(key string, fallback bool) (value, valid bool) {
	text, set := c.lookup(key)
	if !set {
		return fallback, true
	}
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off", "":
		return false, true
	}
	if number, err := strconv.Atoi(text); err == nil {
		return number != 0, true
	}
	return fallback, false
}

// enabled is for git's own keys, whose other values, such as autocrlf's "input", turn a feature on.
func (c Config) enabled(key string, fallback bool) bool {
	value, valid := c.Bool(key, fallback)
	return value || !valid
}

// needsGit reports whether git would write objects or the index differently from its defaults.
func (c Config) needsGit() bool {
	shared := c.enabled("core.sharedRepository", false) && c.String("core.sharedRepository") != "umask"
	return shared || c.String("core.fsync") != "" || c.enabled("core.fsyncObjectFiles", false) ||
		c.enabled("core.splitIndex", false) || c.enabled("core.ignoreStat", false) || c.String("extensions.compatObjectFormat") != ""
}

// hasHook reports whether any hook is defined in the configuration, which newer gits allow.
func (c Config) hasHook() bool {
	for key := range c.values {
		if strings.HasPrefix(key, "hook.") && strings.HasSuffix(key, ".event") {
			return true
		}
	}
	return false
}
