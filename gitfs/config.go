package gitfs

import (
	"strconv"
	"strings"

	"git-codex-patch/gitfs/internal/setup"
)

// Config is git's configuration as git itself resolves it: with includes, -c and the environment.
type Config struct {
	settings setup.Settings
}

// String returns the last value of key, or "". Only a subsection's case matters.
func (c Config) String(key string) string {
	value, _ := c.settings.Get(key)
	return value
}

// Bool reads key as git does. It returns fallback if the key is unset, and with
// valid false if the value is no boolean.
func (c Config) Bool(key string, fallback bool) (value, valid bool) {
	text, set := c.settings.Get(key)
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

// hooks names the hooks that are defined in the configuration, which newer gits allow.
func (c Config) hooks() (names []string) {
	for key := range c.settings {
		rest, isHook := strings.CutPrefix(key, "hook.")
		if name, isEvent := strings.CutSuffix(rest, ".event"); isHook && isEvent {
			names = append(names, name)
		}
	}
	return names
}
