package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Config holds the last value of each key, spelled as git config --list spells it.
type Config map[string]string

// ImplicitValue stands for the value of a key that has no equals sign.
const ImplicitValue = "true"

// ListConfig asks git for its configuration in c.Dir, from every scope and with includes followed.
func (c Client) ListConfig(ctx context.Context) (Config, error) {
	cmd := c.command(ctx, "config", "-z", "--list")
	// GIT_CONFIG makes git config read one file alone. Every other command ignores it.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_CONFIG=")
	})
	listing, err := outputOf(cmd)
	config := Config{}
	for _, item := range splitAtNUL(listing) {
		key, value, hasValue := strings.Cut(item, "\n")
		if !hasValue {
			value = ImplicitValue
		}
		config[key] = value
	}
	return config, err
}

// Get returns the last value of key. Only a subsection's case matters.
func (c Config) Get(key string) (value string, set bool) {
	canonical, _ := CanonicalKey(key)
	value, set = c[canonical]
	return value, set
}

// String is Get with "" for a key that is not set.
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
	number, err := strconv.Atoi(text)
	if err != nil {
		return fallback, false
	}
	return number != 0, true
}

// Enabled is Bool for git's own keys, whose other values, such as autocrlf's "input", turn a feature on.
func (c Config) Enabled(key string, fallback bool) bool {
	value, valid := c.Bool(key, fallback)
	return value || !valid
}

// NeedsGitToWrite reports whether git would write objects or the index differently from its defaults.
func (c Config) NeedsGitToWrite() bool {
	setsPermissions := c.Enabled("core.sharedRepository", false) && c.String("core.sharedRepository") != "umask"
	flushes := c.String("core.fsync") != "" || c.Enabled("core.fsyncObjectFiles", false)
	shapesIndex := c.Enabled("core.splitIndex", false) || c.Enabled("core.ignoreStat", false)
	keepsTwoIDs := c.String("extensions.compatObjectFormat") != ""
	changesFiles := setsPermissions || flushes
	changesFormats := shapesIndex || keepsTwoIDs
	return changesFiles || changesFormats
}

// Hooks names the hooks that are defined in the configuration, which newer gits allow.
func (c Config) Hooks() []string {
	var names []string
	for key := range c {
		rest, isHook := strings.CutPrefix(key, "hook.")
		name, isEvent := strings.CutSuffix(rest, ".event")
		if isHook && isEvent {
			names = append(names, name)
		}
	}
	return names
}
