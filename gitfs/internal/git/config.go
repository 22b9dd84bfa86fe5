package git

import (
	"strconv"
	"strings"
)

// Config holds the last value of each key, spelled as git config --list spells it.
type Config map[string]string

// ImplicitValue stands for the value of a key that has no equals sign.
const ImplicitValue = "true"

// Get returns the last value of key. Only a subsection's case matters.
func (c Config) Get(key string) (value string, set bool) {
	key, _ = CanonicalKey(key)
	value, set = c[key]
	return value, set
}

func CanonicalKey(key string) (canonical string, valid bool) {
	first, last := strings.Index(key, ".")+1, strings.LastIndex(key, ".")+1
	section, subsection, name := key[:first], key[first:last], key[last:]
	valid = IsName(strings.TrimSuffix(section, ".")) && IsName(name) && !strings.Contains(subsection, "\n")
	return strings.ToLower(section) + subsection + strings.ToLower(name), valid
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// IsName accepts the name of a section or of a variable.
func IsName(name string) bool {
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789-") == ""
}

// String returns the last value of key, or "". Only a subsection's case matters.
func (c Config) String(key string) string {
	value, _ := c.Get(key)
	return value
}

// Bool reads key as git does. It returns fallback if the key is unset, and with
// valid false if the value is no boolean.
func (c Config) Bool(key string, fallback bool) (value, valid bool) {
	text, set := c.Get(key)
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

// Enabled is for git's own keys, whose other values, such as autocrlf's "input", turn a feature on.
func (c Config) Enabled(key string, fallback bool) bool {
	value, valid := c.Bool(key, fallback)
	return value || !valid
}

// NeedsGitToWrite reports whether git would write objects or the index differently from its defaults.
func (c Config) NeedsGitToWrite() bool {
	shared := c.Enabled("core.sharedRepository", false) && c.String("core.sharedRepository") != "umask"
	return shared || c.String("core.fsync") != "" || c.Enabled("core.fsyncObjectFiles", false) ||
		c.Enabled("core.splitIndex", false) || c.Enabled("core.ignoreStat", false) || c.String("extensions.compatObjectFormat") != ""
}

// Hooks names the hooks that are defined in the configuration, which newer gits allow.
func (c Config) Hooks() (names []string) {
	for key := range c {
		rest, isHook := strings.CutPrefix(key, "hook.")
		if name, isEvent := strings.CutSuffix(rest, ".event"); isHook && isEvent {
			names = append(names, name)
		}
	}
	return names
}
